#pragma once

#include "analysis/inspect/details.h"
#include "analysis/inspect/label-times.h"

/* details.c. These take @title, @subtitle and @value. */
TlDetails *tl_details_new(TlTrace *trace, gint64 origin, char *title, char *subtitle);
void tl_details_add_link(TlDetails *details, const char *label, char *value, TlItem target);
/* These add nothing for a NULL @text, or no @cpu. */
void tl_details_add_text(TlDetails *details, const char *label, const char *text);
void tl_details_add_cpu(TlDetails *details, gint64 cpu);
void tl_details_add_time(TlDetails *details, const char *label, gint64 ts);
void tl_details_set_states(TlDetails *details, TlLabelTimes *states);

/* details-lists.c */
void tl_details_list_arguments(TlDetails *details, TlArgsId id);
void tl_details_list_backtrace(TlDetails *details, TlStackId stack);
void tl_details_list_ancestors(TlDetails *details, TlItem item);
void tl_details_list_links(TlDetails *details, TlItem item);
void tl_details_list_ran(TlDetails *details, const char *title, TlLabelTimes *threads);
void tl_details_list_tracks(TlDetails *details, const TlScope *scope);
