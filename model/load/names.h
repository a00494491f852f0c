/* File names can hold any bytes, and messages must stay one harmless line. */
#pragma once

/* Spells control characters, and bytes that are not UTF-8, as \xNN. */
char *tl_escape_unprintable(const char *text);

/* One word for a shell, which no program takes for an option. */
char *tl_quote_path(const char *path);
