/* Loading a kernel with no file. The system's loader needs to open one, and runs an object's code
 * before it returns, so there is no moment at which a filter could be put between the two.
 *
 * A kernel needs no library, which leaves little to do. The process is already confined, so the
 * checks here are only for the sake of their messages. */
#include "runtime/cpu/object.h"

#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined __x86_64__
enum {
    MACHINE = EM_X86_64,
    RELATIVE = R_X86_64_RELATIVE,
    ABSOLUTE = R_X86_64_64,
    GLOBAL_DATA = R_X86_64_GLOB_DAT,
    JUMP_SLOT = R_X86_64_JUMP_SLOT,
};
#else
enum {
    MACHINE = EM_AARCH64,
    RELATIVE = R_AARCH64_RELATIVE,
    ABSOLUTE = R_AARCH64_ABS64,
    GLOBAL_DATA = R_AARCH64_GLOB_DAT,
    JUMP_SLOT = R_AARCH64_JUMP_SLOT,
};
#endif

enum {
    PACKED_RELOCATIONS = 19 /* SHT_RELR, which older headers lack */
};

static const char strange_relocation[] = "it has a relocation that no kernel needs";

typedef struct {
    FxBytes file;
    const Elf64_Phdr *segments, *segments_end;
    const Elf64_Shdr *sections, *sections_end;
    char *base;
} Image;

static bool lies_within(uint64_t offset, uint64_t size, uint64_t whole) {
    return offset <= whole && size <= whole - offset;
}

static bool read_tables(Image *image) {
    const char *data = image->file.data;
    const size_t size = image->file.size;
    const Elf64_Ehdr *header = image->file.data;
    if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_type != ET_DYN || header->e_machine != MACHINE ||
        !lies_within(header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr), size) ||
        !lies_within(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), size))
        return false;
    image->segments = (const Elf64_Phdr *)(data + header->e_phoff);
    image->segments_end = image->segments + header->e_phnum;
    image->sections = (const Elf64_Shdr *)(data + header->e_shoff);
    image->sections_end = image->sections + header->e_shnum;
    for (const Elf64_Phdr *segment = image->segments; segment < image->segments_end; segment++)
        if (!lies_within(segment->p_offset, segment->p_filesz, size))
            return false;
    return true;
}

static FxStatus map_segments(Image *image, FxObject *object, FxError *error) {
    for (const Elf64_Phdr *segment = image->segments; segment < image->segments_end; segment++)
        if (segment->p_type == PT_LOAD && segment->p_vaddr + segment->p_memsz > object->size)
            object->size = segment->p_vaddr + segment->p_memsz;
    image->base =
        mmap(NULL, object->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (image->base == MAP_FAILED)
        return FX_FAIL(error, FX_MACHINE, "%s", strerror(errno));
    object->handle = image->base;
    for (const Elf64_Phdr *segment = image->segments; segment < image->segments_end; segment++)
        if (segment->p_type == PT_LOAD)
            memcpy(image->base + segment->p_vaddr,
                   (const char *)image->file.data + segment->p_offset, segment->p_filesz);
    return FX_OK;
}

static FxStatus protect_segments(const Image *image, FxError *error) {
    for (const Elf64_Phdr *segment = image->segments; segment < image->segments_end; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        char *start = image->base + segment->p_vaddr;
        const size_t lead = segment->p_vaddr % (size_t)getpagesize();
        __builtin___clear_cache(start, start + segment->p_memsz);
        if (mprotect(start - lead, lead + segment->p_memsz, PROT_READ | PROT_EXEC) != 0)
            return FX_FAIL(error, FX_MACHINE, "%s", strerror(errno));
    }
    return FX_OK;
}

static void *content_of(const Image *image, const Elf64_Shdr *section) {
    return image->base + section->sh_addr;
}

static const char *name_of(const Image *image, const Elf64_Shdr *table, const Elf64_Sym *symbol) {
    return (const char *)content_of(image, &image->sections[table->sh_link]) + symbol->st_name;
}

static FxStatus relocate(const Image *image, const Elf64_Shdr *section, FxError *error) {
    const Elf64_Shdr *table = &image->sections[section->sh_link];
    const Elf64_Sym *symbols = content_of(image, table);
    const Elf64_Rela *items = content_of(image, section);
    for (size_t i = 0; i < section->sh_size / sizeof *items; i++) {
        const uint64_t type = ELF64_R_TYPE(items[i].r_info);
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(items[i].r_info)];
        if (type != RELATIVE && type != ABSOLUTE && type != GLOBAL_DATA && type != JUMP_SLOT)
            return FX_FAIL(error, FX_BAD_INPUT, "%s", strange_relocation);
        if (type != RELATIVE && symbol->st_shndx == SHN_UNDEF)
            return FX_FAIL(error, FX_BAD_INPUT,
                           "it calls on a library, for '%s', as no kernel does",
                           name_of(image, table, symbol));
        const char *address = image->base + symbol->st_value + items[i].r_addend;
        memcpy(image->base + items[i].r_offset, &address, sizeof address);
    }
    return FX_OK;
}

static void construct(const Image *image, const Elf64_Shdr *section) {
    void (*const *constructors)(void) = content_of(image, section);
    for (size_t i = 0; i < section->sh_size / sizeof *constructors; i++)
        constructors[i]();
}

static const void *find(const Image *image, const Elf64_Shdr *table, const char *name) {
    const Elf64_Sym *symbols = content_of(image, table);
    for (const Elf64_Sym *one = symbols; one < symbols + table->sh_size / sizeof *one; one++)
        if (ELF64_ST_TYPE(one->st_info) == STT_FUNC && one->st_shndx != SHN_UNDEF &&
            strcmp(name_of(image, table, one), name) == 0)
            return image->base + one->st_value;
    return NULL;
}

FxStatus fx_object_load(FxObject *object, FxBytes bytes, const char *name, const void **function,
                        FxError *error) {
    Image image = {.file = bytes};
    if (!read_tables(&image))
        return FX_FAIL(error, FX_MACHINE, "it is no shared object for this processor");
    FX_TRY(map_segments(&image, object, error));
    for (const Elf64_Shdr *section = image.sections; section < image.sections_end; section++) {
        if (section->sh_type == SHT_RELA)
            FX_TRY(relocate(&image, section, error));
        else if (section->sh_type == PACKED_RELOCATIONS)
            return FX_FAIL(error, FX_BAD_INPUT, "%s", strange_relocation);
    }
    FX_TRY(protect_segments(&image, error));
    *function = NULL;
    for (const Elf64_Shdr *section = image.sections; section < image.sections_end; section++) {
        if (section->sh_type == SHT_INIT_ARRAY)
            construct(&image, section);
        else if (section->sh_type == SHT_DYNSYM)
            *function = find(&image, section, name);
    }
    return FX_OK;
}

void fx_object_free(FxObject *object) {
    if (object->handle)
        munmap(object->handle, object->size);
}
