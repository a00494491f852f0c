#include "symbols/elf-file.h"

#include "symbols/regular-file.h"

#include <elfutils/libdwelf.h>
#include <link.h>
#include <lzma.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <zlib.h>

#define MAX_EMBEDDED_SIZE ((gsize)256 << 20)

static void
begin_vdso(TlElfFile *file)
{
  const ElfW(Ehdr) *header = GSIZE_TO_POINTER(getauxval(AT_SYSINFO_EHDR));

  if (!header)
    return;

  /* The section headers come last. */
  gsize size = header->e_shoff + (gsize)header->e_shnum * header->e_shentsize;
  file->image = g_memdup2(header, size);
  file->elf = elf_memory(file->image, size);
}

/* It is read and not mapped, so that a file that is cut while it is open causes no SIGBUS. The
 * files in /proc, some of which lose what is read from them, have no size. */
static void
begin_file(TlElfFile *file)
{
  struct stat status;

  file->fd = tl_open_regular_file(file->path, 0, &status);
  if (file->fd >= 0 && status.st_size > 0)
    file->elf = elf_begin(file->fd, ELF_C_READ, NULL);
}

TlElfFile *
tl_elf_file_open(const char *path)
{
  g_autoptr(TlElfFile) file = g_new(TlElfFile, 1);
  GElf_Ehdr header;
  const void *id = NULL;

  *file = (TlElfFile){.path = g_strdup(path), .fd = -1};
  elf_version(EV_CURRENT);
  if (g_str_equal(path, "[vdso]"))
    begin_vdso(file);
  else
    begin_file(file);
  if (!gelf_getehdr(file->elf, &header) || header.e_type == ET_CORE)
    return NULL;

  ssize_t id_size = dwelf_elf_gnu_build_id(file->elf, &id);
  file->build_id = tl_build_id(id, MAX(id_size, 0));
  return g_steal_pointer(&file);
}

TlElfFile *
tl_elf_file_open_embedded(const TlElfFile *outer)
{
  GElf_Shdr header;
  Elf_Data *packed = elf_getdata(tl_elf_file_find_section(outer, ".gnu_debugdata", &header), NULL);
  g_autofree guint8 *image = NULL;
  lzma_ret result = LZMA_BUF_ERROR;
  gsize size = 0;

  if (!packed || !packed->d_buf)
    return NULL;
  for (gsize room = 1 << 16; result == LZMA_BUF_ERROR && room <= MAX_EMBEDDED_SIZE; room *= 4) {
    guint64 memory_limit = MAX_EMBEDDED_SIZE;
    gsize n_read = 0;

    image = g_realloc(image, room);
    result = lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed->d_buf, &n_read,
                                       packed->d_size, image, &size, room);
  }
  if (result != LZMA_OK)
    return NULL;

  TlElfFile *file = g_new(TlElfFile, 1);
  *file = (TlElfFile){g_strdup(outer->path), .fd = -1, .image = (char *)g_steal_pointer(&image)};
  file->elf = elf_memory(file->image, size);
  return file;
}

void
tl_elf_file_finish_reading(TlElfFile *file)
{
  if (file->fd < 0)
    return;
  elf_cntl(file->elf, ELF_C_FDDONE);
  close(file->fd);
  file->fd = -1;
}

void
tl_elf_file_free(TlElfFile *file)
{
  tl_elf_file_finish_reading(file);
  elf_end(file->elf);
  g_free(file->image);
  g_free(file->path);
  g_free(file);
}

Elf_Scn *
tl_elf_file_find_section(const TlElfFile *file, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx(file->elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
    if (gelf_getshdr(section, header) &&
        g_strcmp0(elf_strptr(file->elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

Elf_Scn *
tl_elf_file_next_section(const TlElfFile *file, Elf_Scn *previous, GElf_Word type,
                         GElf_Shdr *header)
{
  for (Elf_Scn *section = previous; (section = elf_nextscn(file->elf, section));)
    if (gelf_getshdr(section, header) && header->sh_type == type)
      return section;
  return NULL;
}

bool
tl_elf_file_has_dwarf(const TlElfFile *file)
{
  GElf_Shdr header;

  return (tl_elf_file_find_section(file, ".debug_info", &header) ||
          tl_elf_file_find_section(file, ".zdebug_info", &header)) &&
         header.sh_type != SHT_NOBITS;
}

TlDebugLink
tl_elf_file_get_debug_link(const TlElfFile *file)
{
  TlDebugLink link = {0};

  link.name = dwelf_elf_gnu_debuglink(file->elf, &link.checksum);
  return link;
}

guint32
tl_elf_file_checksum(const TlElfFile *file)
{
  guint8 piece[1 << 16];
  guint32 checksum = 0;
  off_t offset = 0;

  for (ssize_t size; (size = pread(file->fd, piece, sizeof piece, offset)) > 0; offset += size)
    checksum = crc32(checksum, piece, size);
  return checksum;
}
