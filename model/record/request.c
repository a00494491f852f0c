#include "record/request.h"

#define PLAIN_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "%+,-./:=@_"

static void
add_number(GStrvBuilder *arguments, const char *option, guint number)
{
  g_autofree char *digits = g_strdup_printf("%u", number);

  g_strv_builder_add_many(arguments, option, digits, NULL);
}

GStrv
tl_record_request_to_arguments(const TlRecordRequest *request, const char *program)
{
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();

  g_strv_builder_add_many(arguments, program, "record", "-o", request->output, NULL);
  if (request->python)
    g_strv_builder_add(arguments, "--python");
  if (request->jit)
    g_strv_builder_add(arguments, "--jit");
  if (request->rate)
    add_number(arguments, "--rate", request->rate);
  for (const char *const *folder = request->symbol_folders; folder && *folder; folder++)
    g_strv_builder_add_many(arguments, "--symbols", *folder, NULL);

  if (request->command) {
    g_strv_builder_add(arguments, "--");
    g_strv_builder_addv(arguments, (const char **)request->command);
  } else {
    add_number(arguments, "--pid", request->pid);
  }
  return g_strv_builder_end(arguments);
}

bool
tl_record_is_sandboxed(void)
{
  return g_file_test("/.flatpak-info", G_FILE_TEST_EXISTS);
}

char *
tl_record_request_to_host_command(const TlRecordRequest *request)
{
  g_auto(GStrv) words = tl_record_request_to_arguments(request, "tracelane-cli");

  for (char **word = words; *word; word++) {
    if (!**word || (*word)[strspn(*word, PLAIN_CHARACTERS)]) {
      g_autofree char *bare = *word;
      *word = g_shell_quote(bare);
    }
  }
  return g_strjoinv(" ", words);
}
