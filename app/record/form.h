/* Where the user says what to record.
 *
 * Signals:
 *   "changed"  anything that goes into the plan */
#pragma once

#include "record/plan.h"

#include <adwaita.h>

#define TL_TYPE_RECORD_FORM (tl_record_form_get_type())
G_DECLARE_FINAL_TYPE(TlRecordForm, tl_record_form, TL, RECORD_FORM, AdwBin)

/* Returns false while there is nothing to record. Either way, clear @plan afterwards. */
bool tl_record_form_read(TlRecordForm *self, TlRecordPlan *plan);
