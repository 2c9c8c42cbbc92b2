#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

FxStatus fx_library_load(const char *purpose, const char *const *files, size_t file_count,
                         const FxLibrarySymbol *symbols, size_t symbol_count, void *table,
                         FxError *error) {
    for (size_t s = 0; s < symbol_count; s++) {
        void *address = NULL;
        for (size_t f = 0; f < file_count && !address; f++) {
            void *library = dlopen(files[f], RTLD_LAZY | RTLD_LOCAL);
            if (!library)
                return FX_FAIL(error, FX_MACHINE, "%s: %s", purpose, dlerror());
            address = dlsym(library, symbols[s].name);
        }
        if (!address)
            return FX_FAIL(error, FX_MACHINE, "%s: the installed version lacks %s", purpose,
                           symbols[s].name);
        memcpy((char *)table + symbols[s].offset, &address, sizeof address);
    }
    return FX_OK;
}
