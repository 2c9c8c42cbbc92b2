/* Name resolution within one declaration: locals get slots in its frame, and other names get the
 * declarations that globals.c has entered. */
#include "compiler/frontend/builtins/builtin.h"
#include "compiler/frontend/expand/types.h"
#include "compiler/frontend/spelling.h"

#include <string.h>

typedef struct {
    FxArena *arena;
    FxModule *file;
    FxDiagnostics *diagnostics;
    FxSyntax *declaration;
    FxSyntaxList locals; /* those in scope, innermost last */
    FxSyntaxList loops;  /* those of the current function that are open */
    FxSyntax *function;
    uint32_t first_own_slot; /* lower ones belong to enclosing functions */
    uint32_t depth;
    const FxSyntax *callee; /* the declaration that the innermost call names, or null */
    bool defers;
    bool is_over_limit; /* so that the rest of the declaration is left */
} Resolver;

static void resolve(Resolver *resolver, FxSyntax *syntax);

static const FxSyntax *find_local(const Resolver *resolver, const FxName *name) {
    for (uint32_t i = name->is_local ? resolver->locals.count : 0; i-- > 0;)
        if (resolver->locals.items[i]->name == name)
            return resolver->locals.items[i];
    return NULL;
}

static const FxSyntax *local_named_by(const Resolver *resolver, const FxSyntax *use) {
    return use->kind == FX_SYNTAX_NAME && !use->value ? find_local(resolver, use->name) : NULL;
}

static void check_limit(Resolver *resolver, FxSpan span, uint32_t count, uint32_t most,
                        const char *things) {
    if (count <= most || resolver->is_over_limit)
        return;
    fx_report(resolver->diagnostics, span, "there are too many %s: the limit is %u", things, most);
    resolver->declaration->flags |= FX_IS_FAULTY;
    resolver->is_over_limit = true;
}

static void declare_local(Resolver *resolver, FxSyntax *local) {
    check_limit(resolver, local->name_span, resolver->declaration->slot + 1, FX_MAX_LOCALS,
                "parameters and variables in one declaration");
    local->slot = resolver->declaration->slot++;
    local->name->is_local = true;
    FX_PUSH(resolver->arena, resolver->locals, local);
}

/* The choice of a function's that a word spells without its dot. The text is searched, since a
 * function of the library has not been parsed yet. */
static const char *undotted_choice(FxArena *arena, const FxSyntax *function, const char *word) {
    const char *text = function ? function->span.source->text : NULL;
    const size_t length = strlen(word);
    for (uint32_t at = function ? function->span.start + 1 : 0;
         text && at < function->span.end && text[at] != '{'; at++)
        if (text[at] == '.' && strchr(" :|", text[at - 1]) &&
            strncasecmp(text + at + 1, word, length) == 0 && strchr(" ,|)", text[at + 1 + length]))
            return fx_arena_string(arena, text + at, length + 1);
    return NULL;
}

static void report_unknown(Resolver *resolver, const FxSyntax *use, FxUsage usage) {
    const char *choice = usage == FX_USED_AS_VALUE && !resolver->diagnostics->overflowed
                             ? undotted_choice(resolver->arena, resolver->callee, use->name->text)
                             : NULL;
    if (choice) {
        fx_report(resolver->diagnostics, use->name_span, "unknown name `%s`", use->name->text);
        fx_report_help(resolver->diagnostics, "did you mean `%s`? A choice starts with a dot",
                       choice);
        return;
    }
    FxSpelling spelling = {.word = use->name->text};
    for (uint32_t i = resolver->diagnostics->overflowed ? 0 : resolver->locals.count; i-- > 0;)
        fx_spelling_offer(&spelling, resolver->locals.items[i]->name->text);
    fx_report_unknown(use, usage, spelling);
}

static void defer(Resolver *resolver, FxSyntax *use, bool is_called) {
    use->binding = fx_binding(resolver->file, use->name);
    use->flags |= is_called ? FX_IS_CALLED : 0;
}

/* A called name may have both a slot and a function: the slot wins only if it holds a function. */
static void resolve_name(Resolver *resolver, FxSyntax *use, bool is_called) {
    const FxSyntax *local = find_local(resolver, use->name);
    use->slot = local ? local->slot : FX_NONE;
    if (local && !is_called)
        return;
    if (resolver->defers) {
        defer(resolver, use, is_called);
        return;
    }
    FxNameBinding *binding = fx_binding(resolver->file, use->name);
    use->declaration = fx_bound(binding, is_called ? FX_FUNCTION_NAME : FX_VALUE_NAME);
    if (local)
        return;
    if (!use->declaration) {
        FxSyntax *other = fx_bound(binding, is_called ? FX_VALUE_NAME : FX_FUNCTION_NAME);
        use->declaration = is_called && other == resolver->declaration ? NULL : other;
    }
    if (use->declaration) {
        FX_PUSH(resolver->arena, resolver->declaration->uses, use);
    } else {
        report_unknown(resolver, use, is_called ? FX_USED_AS_FUNCTION : FX_USED_AS_VALUE);
        use->flags |= FX_IS_FAULTY;
    }
}

static bool names_value(const Resolver *resolver, FxName *name) {
    return fx_bound(fx_binding(resolver->file, name), FX_VALUE_NAME) != NULL;
}

/* `module.name` becomes a name. If the module has none such, but hides a value, as std.sim.particle
 * would hide `particle`, it stays a member of that value. */
static void resolve_member(Resolver *resolver, FxSyntax *member, bool is_called) {
    const FxSyntax *subject = member->value;
    const bool is_global = subject->kind == FX_SYNTAX_NAME && !find_local(resolver, subject->name);
    FxModule *module = is_global ? fx_find_module(resolver->file, subject->name) : NULL;
    const FxNameKind kind = is_called ? FX_FUNCTION_NAME : FX_VALUE_NAME;
    FxSyntax *found = module ? fx_find_member(module, member->name, kind) : NULL;
    if (module && !found && !names_value(resolver, subject->name))
        found = fx_find_member(module, member->name, !kind);
    if (!found) {
        const bool is_value =
            !is_global || (!module && resolver->defers) || names_value(resolver, subject->name);
        if (is_value || (!module && !fx_report_not_imported(subject, member->name))) {
            resolve(resolver, member->value);
            return;
        }
        if (module)
            fx_report_no_member(module, member, is_called ? FX_USED_AS_FUNCTION : FX_USED_AS_VALUE);
        member->flags |= FX_IS_FAULTY;
    }
    member->kind = FX_SYNTAX_NAME;
    member->declaration = found;
    if (found)
        FX_PUSH(resolver->arena, resolver->declaration->uses, member);
}

/* Gives whether it names a type. If not, that has been reported. */
static bool resolve_type_name(Resolver *resolver, FxSyntax *choice) {
    const FxSyntax *prefix = choice->value;
    choice->type_name = prefix ? NULL : fx_type_named(choice->name->text);
    if (choice->type_name)
        return true;
    if (!prefix && resolver->defers) {
        defer(resolver, choice, true);
        return true;
    }
    FxNameBinding *binding = fx_binding(resolver->file, prefix ? prefix->name : choice->name);
    FxModule *module = prefix ? binding->module : NULL;
    FxSyntax *found = module   ? fx_find_member(module, choice->name, FX_FUNCTION_NAME)
                      : prefix ? NULL
                               : fx_bound(binding, FX_FUNCTION_NAME);
    choice->declaration = found && found->kind == FX_SYNTAX_RECORD ? found : NULL;
    if (choice->declaration)
        return true;
    const FxSyntax *value = module ? fx_find_member(module, choice->name, FX_VALUE_NAME)
                                   : fx_bound(binding, FX_VALUE_NAME);
    if (value && value->kind == FX_SYNTAX_BROKEN)
        return false;
    if (module)
        fx_report_no_member(module, choice, FX_USED_AS_TYPE);
    else if (!prefix)
        fx_report_unknown(choice, FX_USED_AS_TYPE, (FxSpelling){.word = choice->name->text});
    else if (!fx_report_not_imported(prefix, choice->name))
        fx_report(resolver->diagnostics, prefix->span, "this file imports no module `%s`",
                  prefix->name->text);
    return false;
}

static void resolve_type(Resolver *resolver, FxSyntax *type) {
    for (uint32_t i = 0; type && i < type->items.count; i++) {
        FxSyntax *choice = type->items.items[i];
        if (choice->kind == FX_SYNTAX_LIST)
            resolve_type(resolver, choice->items.items[0]);
        if (choice->kind == FX_SYNTAX_NAME && !resolve_type_name(resolver, choice))
            resolver->declaration->flags |= FX_IS_FAULTY;
    }
}

static void misuse(Resolver *resolver, FxSpan span, const char *message, const char *help) {
    fx_report(resolver->diagnostics, span, "%s", message);
    fx_report_help(resolver->diagnostics, "%s", help);
    resolver->declaration->flags |= FX_IS_FAULTY;
}

static void resolve_function(Resolver *resolver, FxSyntax *function) {
    const Resolver outer = *resolver;
    resolver->function = function;
    resolver->loops = (FxSyntaxList){0};
    resolver->first_own_slot = resolver->declaration->slot;
    function->declaration = resolver->declaration;
    for (uint32_t i = 0; i < function->items.count && !resolver->is_over_limit; i++) {
        FxSyntax *parameter = function->items.items[i];
        resolve_type(resolver, parameter->type);
        resolve(resolver, parameter->value);
        resolve(resolver, parameter->other);
        for (uint32_t j = 0; j < i; j++)
            if (function->items.items[j]->name == parameter->name)
                misuse(resolver, parameter->name_span, "two parameters have this name",
                       "rename one of them");
        declare_local(resolver, parameter);
    }
    resolve_type(resolver, function->type);
    resolve(resolver, function->body);
    if (function->kind == FX_SYNTAX_FUNCTION && !function->body) {
        if (function->span.source->origin == FX_FROM_LIBRARY)
            function->builtin = fx_builtin_named(function->name->text);
        if (!function->builtin)
            misuse(resolver, function->name_span, "this function has no body",
                   "write `{ ... }` or `=> value` after it");
    }
    resolver->locals.count = outer.locals.count;
    resolver->function = outer.function;
    resolver->loops = outer.loops;
    resolver->first_own_slot = outer.first_own_slot;
}

static void note_assigned(Resolver *resolver, FxSyntax *loop, uint32_t slot) {
    for (uint32_t i = 0; i < loop->assigned.count; i++)
        if (loop->assigned.items[i] == slot)
            return;
    if (slot < loop->slot)
        FX_PUSH(resolver->arena, loop->assigned, slot);
}

static const char *immutable_help(FxArena *arena, const FxSyntax *root, const FxSyntax *local) {
    if (local && local->kind != FX_SYNTAX_LET)
        return fx_format(arena, "change a copy: write `var %s = %s` first", local->name->text,
                         local->name->text);
    return !local && root->kind == FX_SYNTAX_NAME
               ? "only a function's own `var` can; pass the value in, and return the new one"
               : "only a variable declared with `var` can";
}

static void resolve_assignment(Resolver *resolver, FxSyntax *assignment) {
    resolve(resolver, assignment->value);
    resolve(resolver, assignment->other);
    const FxSyntax *root = assignment->other;
    while (root->kind == FX_SYNTAX_MEMBER || root->kind == FX_SYNTAX_INDEX)
        root = root->value;
    const FxSyntax *local = local_named_by(resolver, root);
    if (root->flags & FX_IS_FAULTY)
        resolver->declaration->flags |= FX_IS_FAULTY;
    else if (!local || !(local->flags & FX_IS_MUTABLE))
        misuse(resolver, root->span, "this cannot be changed",
               immutable_help(resolver->arena, root, local));
    else if (local->slot < resolver->first_own_slot)
        misuse(resolver, root->span, "a function cannot change a variable from outside it",
               "return the new value instead");
    else
        for (uint32_t i = 0; i < resolver->loops.count; i++)
            note_assigned(resolver, resolver->loops.items[i], local->slot);
}

static void resolve_loop(Resolver *resolver, FxSyntax *loop) {
    const uint32_t scope = resolver->locals.count;
    resolve(resolver, loop->value);
    declare_local(resolver, loop);
    resolve(resolver, loop->condition);
    FX_PUSH(resolver->arena, resolver->loops, loop);
    resolve(resolver, loop->body);
    resolver->loops.count--;
    resolver->locals.count = scope;
}

static void resolve_exit(Resolver *resolver, const FxSyntax *exit) {
    const FxSyntaxList loops = resolver->loops;
    if (exit->kind == FX_SYNTAX_RETURN || exit->kind == FX_SYNTAX_YIELD) {
        const uint32_t flag = exit->kind == FX_SYNTAX_YIELD ? FX_HAS_YIELD : FX_HAS_EXIT;
        resolver->function->flags |= flag;
        for (uint32_t i = 0; i < loops.count; i++)
            loops.items[i]->flags |= flag;
        resolve(resolver, exit->value);
    } else if (!loops.count) {
        misuse(resolver, exit->span, "this is not inside a loop", "`return` leaves a function");
    } else if (exit->kind == FX_SYNTAX_BREAK) {
        loops.items[loops.count - 1]->flags |= FX_HAS_EXIT;
    }
}

static void resolve_block(Resolver *resolver, const FxSyntax *block) {
    const uint32_t scope = resolver->locals.count;
    for (uint32_t i = 0; i < block->items.count; i++) {
        FxSyntax *statement = block->items.items[i];
        if (statement->kind < FX_SYNTAX_BLOCK && statement->kind != FX_SYNTAX_CALL)
            misuse(resolver, statement->span, "this value is not used",
                   "`return` it, or name it with `let`");
        resolve(resolver, statement);
    }
    resolver->locals.count = scope;
}

/* Comparing a parameter with a choice that it cannot hold would quietly be false for ever. */
static void check_choice(Resolver *resolver, const FxSyntax *name, const FxSyntax *choice) {
    const FxSyntax *local = choice->kind == FX_SYNTAX_ENUM ? local_named_by(resolver, name) : NULL;
    if (!local || !local->type || local->flags & FX_IS_MUTABLE)
        return;
    FxSpelling spelling = {.word = choice->name->text};
    for (uint32_t i = 0; i < local->type->items.count; i++) {
        const FxSyntax *allowed = local->type->items.items[i];
        if (allowed->kind == FX_SYNTAX_ENUM ? allowed->name == choice->name
                                            : allowed->kind != FX_SYNTAX_NONE)
            return;
        if (allowed->kind == FX_SYNTAX_ENUM)
            fx_spelling_offer(&spelling, allowed->name->text);
    }
    fx_report(resolver->diagnostics, choice->span, "`%s` is %s, and never .%s", name->name->text,
              fx_type_describe(resolver->arena, local->type), choice->name->text);
    if (spelling.best)
        fx_report_help(resolver->diagnostics, "did you mean `.%s`?", spelling.best);
}

static void resolve_parts(Resolver *resolver, FxSyntax *syntax) {
    resolve_type(resolver, syntax->type);
    if (syntax->kind == FX_SYNTAX_CALL && syntax->value->kind == FX_SYNTAX_NAME)
        resolve_name(resolver, syntax->value, true);
    else if (syntax->kind == FX_SYNTAX_CALL && syntax->value->kind == FX_SYNTAX_MEMBER)
        resolve_member(resolver, syntax->value, true);
    else
        resolve(resolver, syntax->value);
    resolve(resolver, syntax->condition);
    resolve(resolver, syntax->body);
    resolve(resolver, syntax->other);
    const FxSyntax *outer_callee = resolver->callee;
    if (syntax->kind == FX_SYNTAX_CALL) {
        resolver->callee = syntax->value->declaration;
        check_limit(resolver, syntax->value->span, syntax->items.count, FX_MAX_KEYS,
                    "keys or arguments in one call");
    }
    for (uint32_t i = 0; i < syntax->items.count; i++)
        resolve(resolver, syntax->items.items[i]);
    resolver->callee = outer_callee;
    if (syntax->kind == FX_SYNTAX_BINARY)
        check_choice(resolver, syntax->value, syntax->other);
    if (syntax->kind == FX_SYNTAX_LET)
        declare_local(resolver, syntax);
}

static void resolve(Resolver *resolver, FxSyntax *syntax) {
    if (!syntax || resolver->is_over_limit)
        return;
    if (resolver->depth == FX_MAX_NESTING) {
        if (!(resolver->declaration->flags & FX_IS_FAULTY))
            fx_report_nesting(resolver->diagnostics, resolver->declaration->name_span,
                              FX_MAX_NESTING, "levels");
        resolver->declaration->flags |= FX_IS_FAULTY;
        return;
    }
    resolver->depth++;
    switch (syntax->kind) {
    case FX_SYNTAX_NAME:
        resolve_name(resolver, syntax, false);
        break;
    case FX_SYNTAX_MEMBER:
        resolve_member(resolver, syntax, false);
        break;
    case FX_SYNTAX_FUNCTION:
    case FX_SYNTAX_RECORD:
        resolve_function(resolver, syntax);
        break;
    case FX_SYNTAX_BLOCK:
        resolve_block(resolver, syntax);
        break;
    case FX_SYNTAX_ASSIGN:
        resolve_assignment(resolver, syntax);
        break;
    case FX_SYNTAX_FOR:
    case FX_SYNTAX_COMPREHENSION:
        resolve_loop(resolver, syntax);
        break;
    case FX_SYNTAX_BREAK:
    case FX_SYNTAX_CONTINUE:
    case FX_SYNTAX_RETURN:
    case FX_SYNTAX_YIELD:
        resolve_exit(resolver, syntax);
        break;
    default:
        resolve_parts(resolver, syntax);
    }
    resolver->depth--;
}

void fx_resolve_declaration(FxLoader *loader, FxSyntax *declaration, bool defers) {
    Resolver resolver = {.arena = loader->arena,
                         .file = fx_home(declaration),
                         .diagnostics = &loader->diagnostics,
                         .defers = defers,
                         .declaration = declaration};
    declaration->slot = 0;
    resolve(&resolver, declaration);
}
