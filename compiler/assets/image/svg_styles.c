#include "compiler/assets/image/svg_styles.h"

#include <string.h>

enum {
    DEEPEST_VARIABLE = 8
};

/* Comments, and words that are shown. */
#define PASSED_OVER "<!--(?:[^-]++|-(?!->))*+-->|/\\*(?:[^*]++|\\*(?!/))*+\\*/|>[^<{]*+(?=<)|"

static const char definition_pattern[] =
    PASSED_OVER "(?<![\\w-])((--[\\w-]++)\\s*:\\s*"
                "((?:[^;}\"'<>&]++|&#?\\w+;|(?<=[:, ])'[^'<>]*')*+))";
static const char use_pattern[] =
    PASSED_OVER "(var\\(\\s*(--[\\w-]++)\\s*(?:,\\s*((?:[^()<]++|\\((?3)\\))*+))?\\))";

typedef struct {
    const char *name, *value;
} Variable;

typedef struct {
    const FxImageFile *file;
    FX_LIST(Variable) variables;
    bool has_changed;
} Styles;

static FxStatus define(void *context, char *const groups[3], FxText *text) {
    Styles *styles = context;
    char *const value = groups[2];
    for (size_t end = strlen(value); end && strchr(" \t\r\n", value[end - 1]); end--)
        value[end - 1] = '\0';
    FX_PUSH(styles->file->arena, styles->variables, ((Variable){groups[1], value}));
    fx_text_print(text, "%s", groups[0]);
    return FX_OK;
}

/* Which of several values holds would take the whole cascade to tell. */
static FxStatus substitute(void *context, char *const groups[3], FxText *text) {
    Styles *styles = context;
    const char *value = NULL;
    for (uint32_t i = 0; i < styles->variables.count; i++) {
        const Variable *variable = &styles->variables.items[i];
        if (strcmp(variable->name, groups[1]) != 0)
            continue;
        if (value && strcmp(value, variable->value) != 0)
            return FX_FAIL(styles->file->error, FX_BAD_INPUT,
                           "it gives the CSS variable %s more than one value, which is not read; "
                           "save it as a plain SVG or a PNG",
                           groups[1]);
        value = variable->value;
    }
    value = value ? value : groups[2];
    styles->has_changed |= value != NULL;
    fx_text_print(text, "%s", value ? value : groups[0]);
    return FX_OK;
}

FxStatus fx_svg_resolve_variables(const FxSvgCalls *calls, const FxImageFile *file, FxBytes *text) {
    if (!memmem(text->data, text->size, "var(", strlen("var(")))
        return FX_OK;
    Styles styles = {file, .has_changed = true};
    FX_TRY(fx_svg_rewrite(calls, file, definition_pattern, define, &styles, text));
    for (int depth = 0; depth < DEEPEST_VARIABLE && styles.has_changed; depth++) {
        styles.has_changed = false;
        FX_TRY(fx_svg_rewrite(calls, file, use_pattern, substitute, &styles, text));
    }
    return FX_OK;
}
