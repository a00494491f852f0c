/* An editor for queries, beside their result. */
#pragma once

#include "panels/lazy-panel.h"

#define TL_TYPE_SQL_PANEL (tl_sql_panel_get_type())
G_DECLARE_FINAL_TYPE(TlSqlPanel, tl_sql_panel, TL, SQL_PANEL, TlLazyPanel)

GtkWidget *tl_sql_panel_new(TlViewState *state);
