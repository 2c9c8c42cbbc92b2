#include "tools/fxplay/record/entities.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_words[FX_ENTITY_KIND_COUNT] = {"shots",     "cameras", "groups",
                                                             "particles", "params",  "signals"};

static FxEntity *find_entity(const FxEntities *entities, FxEntityKind kind, const char *name) {
    for (uint32_t i = 0; i < entities->count; i++)
        if (entities->items[i].kind == kind && strcmp(entities->items[i].name, name) == 0)
            return &entities->items[i];
    return NULL;
}

static void add_nodes(const FxSession *session, FxEntities *entities) {
    static const char prefix[] = "node.";
    for (uint32_t i = 0; i < session->info.param_count; i++)
        FX_PUSH(session->arena, *entities,
                (FxEntity){FX_ENTITY_PARAM, .name = fx_pack_param(session->pack, i).name});
    for (uint32_t i = 0; i < session->info.output_count; i++) {
        const FxOutput *output = fx_pack_output(session->pack, i);
        const FxOutputInfo info = fx_output_info(session->pack, output);
        if (strncmp(info.name, prefix, strlen(prefix)) != 0)
            continue;
        const char *name = info.name + strlen(prefix);
        if (info.is_array && fx_output_find_field(output, "fate.generation"))
            FX_PUSH(session->arena, *entities,
                    (FxEntity){FX_ENTITY_SIMULATION, name, .output = output});
        else if (!info.is_array && fx_pack_find_param(session->pack, name) == FX_NONE)
            FX_PUSH(session->arena, *entities,
                    (FxEntity){FX_ENTITY_SIGNAL, name, .output = output});
    }
}

/* A place's first field is "[SHOT].KIND[N].NAME.is_shown". */
static bool parse_place(FxArena *arena, const char *path, unsigned long *shot, FxEntity *entity) {
    static const char suffix[] = ".is_shown";
    const char *kind = strchr(path, '.');
    const char *name = kind ? strchr(kind + 1, '.') : NULL;
    if (!name || strlen(name) <= strlen(suffix))
        return false;
    *shot = strtoul(path + 1, NULL, 10);
    *entity =
        (FxEntity){kind[1] == 'c'   ? FX_ENTITY_CAMERA
                   : kind[1] == 'g' ? FX_ENTITY_GROUP
                                    : FX_ENTITY_SIMULATION,
                   .name = fx_arena_string(arena, name + 1, strlen(name + 1) - strlen(suffix))};
    return true;
}

/* Where a shot has several entities of one kind and name, the later ones are NAME#2, NAME#3... */
static void add_places(const FxSession *session, FxEntities *entities) {
    const FxOutput *output = fx_pack_find_output(session->pack, "places");
    FxEntities in_shot = {0}; /* with a place for each time that the name has come */
    unsigned long last_shot = 0;
    for (uint32_t at = 0; output && fx_output_field(output, at + FX_PLACE_SIZE - 1);
         at += FX_PLACE_SIZE) {
        FxEntity entity;
        unsigned long shot;
        if (!parse_place(session->arena, fx_field_name(fx_output_field(output, at)), &shot,
                         &entity))
            continue;
        in_shot.count = shot == last_shot ? in_shot.count : 0;
        last_shot = shot;
        FxEntity *namesake = find_entity(&in_shot, entity.kind, entity.name);
        if (!namesake) {
            FX_PUSH(session->arena, in_shot, entity);
        } else {
            entity.is_copy = entity.kind == FX_ENTITY_SIMULATION;
            entity.output = find_entity(entities, entity.kind, entity.name)->output;
            FX_PUSH(session->arena, namesake->places, at);
            entity.name =
                fx_format(session->arena, "%s#%u", entity.name, namesake->places.count + 1);
        }
        FxEntity *known = find_entity(entities, entity.kind, entity.name);
        if (!known)
            FX_PUSH(session->arena, *entities, entity);
        known = known ? known : &entities->items[entities->count - 1];
        FX_PUSH(session->arena, known->places, at);
    }
}

static bool answers_to(const FxEntity *entity, const char *word) {
    const size_t length = strlen(word);
    return strcmp(word, kind_words[entity->kind]) == 0 ||
           (length && strncmp(entity->name, word, length) == 0 &&
            (!entity->name[length] || entity->name[length] == '#'));
}

static FxStatus check_word(FxArena *arena, const FxEntities *all, const char *word,
                           FxError *error) {
    FxText known = fx_text(arena);
    for (uint32_t kind = 0; kind < FX_ENTITY_KIND_COUNT; kind++) {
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

FxStatus fx_entities_find(const FxSession *session, FxEntities *entities, FxError *error) {
    const FxNameList *words = &session->options->record_only;
    FxEntities all = {0};
    FX_PUSH(session->arena, all, (FxEntity){FX_ENTITY_FILM, .name = "film"});
    add_nodes(session, &all);
    add_places(session, &all);
    for (uint32_t i = 0; i < words->count; i++)
        FX_TRY(check_word(session->arena, &all, words->items[i], error));
    for (uint32_t i = 0; i < all.count; i++) {
        const FxEntity *entity = &all.items[i];
        bool is_chosen = !words->count || entity->kind == FX_ENTITY_FILM;
        for (uint32_t k = 0; k < words->count; k++)
            is_chosen |= answers_to(entity, words->items[k]);
        if (!is_chosen)
            continue;
        if (entity->kind == FX_ENTITY_SIMULATION && !entity->output)
            return FX_FAIL(
                error, FX_BAD_INPUT,
                "this pack cannot record the simulation inside `%s`; compile its scene again, "
                "or leave it out with --record-only",
                entity->name);
        FX_PUSH(session->arena, *entities, *entity);
    }
    return FX_OK;
}
