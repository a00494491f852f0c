/* Finds the resources, the translations and the settings schema, whether the program is installed
 * or not. */
#pragma once

#define TL_RESOURCE_PATH "/io/github/tracelane/Tracelane"

/* @in_build, which is relative to the build folder, if the program runs from there, and otherwise
 * a copy of @installed. */
char *tl_data_folder(const char *in_build, const char *installed);

/* Sets the locale and loads the translations. Call it first. */
void tl_use_language_of_user(void);
