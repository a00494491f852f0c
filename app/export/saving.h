/* Writes a file off the main thread, behind a dialog that shows how it goes and can stop it. */
#pragma once

#include "export/export.h"
#include "tab.h"

void tl_save_trace(TlTab *tab, const char *path, const TlExportFormat *format, TlScope *scope);
void tl_save_bytes(TlTab *tab, const char *path, GBytes *bytes);

/* @widget is a TlWindow, or in one. */
void tl_show_export_failure(GtkWidget *widget, const GError *error);
