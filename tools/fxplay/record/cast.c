#include "tools/fxplay/record/cast.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_words[FX_THING_KIND_COUNT] = {"shots",     "cameras", "groups",
                                                            "particles", "params",  "signals"};

static FxThing *find_thing(const FxCast *cast, FxThingKind kind, const char *name) {
    for (uint32_t i = 0; i < cast->count; i++)
        if (cast->items[i].kind == kind && strcmp(cast->items[i].name, name) == 0)
            return &cast->items[i];
    return NULL;
}

static void add_nodes(const FxSession *session, FxCast *cast) {
    static const char prefix[] = "node.";
    for (uint32_t i = 0; i < session->info.param_count; i++)
        FX_PUSH(session->arena, *cast,
                (FxThing){FX_THING_PARAM, .name = fx_pack_param(session->pack, i).name});
    for (uint32_t i = 0; i < session->info.output_count; i++) {
        const FxOutput *output = fx_pack_output(session->pack, i);
        const FxOutputInfo info = fx_output_info(session->pack, output);
        if (strncmp(info.name, prefix, strlen(prefix)) != 0)
            continue;
        const char *name = info.name + strlen(prefix);
        if (info.is_array && fx_output_find_field(output, "fate.generation"))
            FX_PUSH(session->arena, *cast, (FxThing){FX_THING_SIMULATION, name, .output = output});
        else if (!info.is_array && fx_pack_find_param(session->pack, name) == FX_NONE)
            FX_PUSH(session->arena, *cast, (FxThing){FX_THING_SIGNAL, name, .output = output});
    }
}

/* A place's first field is "[SHOT].KIND[N].NAME.is_shown". */
static bool parse_place(FxArena *arena, const char *path, unsigned long *shot, FxThing *thing) {
    static const char suffix[] = ".is_shown";
    const char *kind = strchr(path, '.');
    const char *name = kind ? strchr(kind + 1, '.') : NULL;
    if (!name || strlen(name) <= strlen(suffix))
        return false;
    *shot = strtoul(path + 1, NULL, 10);
    *thing = (FxThing){kind[1] == 'c'   ? FX_THING_CAMERA
                       : kind[1] == 'g' ? FX_THING_GROUP
                                        : FX_THING_SIMULATION,
                       .name = fx_arena_string(arena, name + 1, strlen(name + 1) - strlen(suffix))};
    return true;
}

/* Where a shot has several things of one kind and name, the later ones are NAME#2, NAME#3... */
static void add_places(const FxSession *session, FxCast *cast) {
    const FxOutput *output = fx_pack_find_output(session->pack, "places");
    FxCast in_shot = {0}; /* with a place for each time that the name has come */
    unsigned long last_shot = 0;
    for (uint32_t at = 0; output && fx_output_field(output, at + FX_PLACE_SIZE - 1);
         at += FX_PLACE_SIZE) {
        FxThing thing;
        unsigned long shot;
        if (!parse_place(session->arena, fx_field_name(fx_output_field(output, at)), &shot, &thing))
            continue;
        in_shot.count = shot == last_shot ? in_shot.count : 0;
        last_shot = shot;
        FxThing *namesake = find_thing(&in_shot, thing.kind, thing.name);
        if (!namesake) {
            FX_PUSH(session->arena, in_shot, thing);
        } else {
            thing.is_copy = thing.kind == FX_THING_SIMULATION;
            thing.output = find_thing(cast, thing.kind, thing.name)->output;
            FX_PUSH(session->arena, namesake->places, at);
            thing.name = fx_format(session->arena, "%s#%u", thing.name, namesake->places.count + 1);
        }
        FxThing *known = find_thing(cast, thing.kind, thing.name);
        if (!known)
            FX_PUSH(session->arena, *cast, thing);
        known = known ? known : &cast->items[cast->count - 1];
        FX_PUSH(session->arena, known->places, at);
    }
}

static bool answers_to(const FxThing *thing, const char *word) {
    const size_t length = strlen(word);
    return strcmp(word, kind_words[thing->kind]) == 0 ||
           (length && strncmp(thing->name, word, length) == 0 &&
            (!thing->name[length] || thing->name[length] == '#'));
}

static FxStatus check_word(FxArena *arena, const FxCast *all, const char *word, FxError *error) {
    FxText known = fx_text(arena);
    for (uint32_t kind = 0; kind < FX_THING_KIND_COUNT; kind++) {
        if (strcmp(word, kind_words[kind]) == 0)
            return FX_OK;
        fx_text_print(&known, "%s%s", kind ? ", " : "", kind_words[kind]);
    }
    for (uint32_t i = 1; i < all->count; i++) {
        if (answers_to(&all->items[i], word))
            return FX_OK;
        if (!strchr(all->items[i].name, '#'))
            fx_text_print(&known, ", %s", all->items[i].name);
    }
    return FX_FAIL(error, FX_BAD_USAGE, "--record-only: there is no '%s' to record; it takes %s",
                   word, known.data);
}

FxStatus fx_cast_find(const FxSession *session, FxCast *cast, FxError *error) {
    const FxNameList *words = &session->options->record_only;
    FxCast all = {0};
    FX_PUSH(session->arena, all, (FxThing){FX_THING_FILM, .name = "film"});
    add_nodes(session, &all);
    add_places(session, &all);
    for (uint32_t i = 0; i < words->count; i++)
        FX_TRY(check_word(session->arena, &all, words->items[i], error));
    for (uint32_t i = 0; i < all.count; i++) {
        const FxThing *thing = &all.items[i];
        bool is_chosen = !words->count || thing->kind == FX_THING_FILM;
        for (uint32_t k = 0; k < words->count; k++)
            is_chosen |= answers_to(thing, words->items[k]);
        if (!is_chosen)
            continue;
        if (thing->kind == FX_THING_SIMULATION && !thing->output)
            return FX_FAIL(
                error, FX_BAD_INPUT,
                "this pack cannot record the simulation inside `%s`; compile its scene again, "
                "or leave it out with --record-only",
                thing->name);
        FX_PUSH(session->arena, *cast, *thing);
    }
    return FX_OK;
}
