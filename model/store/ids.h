#pragma once

#include <glib.h>

/* For each of these, 0 means none. */
typedef guint32 TlStringId;
typedef guint32 TlUpid;
typedef guint32 TlUtid;
typedef guint32 TlTrackId;
typedef guint32 TlFrameId;
typedef guint32 TlStackId;
typedef guint64 TlArgsId;

/* Linux's idle task, on all CPUs. SQL numbers threads from here, so it is utid 0 as in Perfetto. */
#define TL_IDLE_UTID ((TlUtid)1)

#define TL_NO_TIME G_MININT64
/* A pid or tid that the trace does not give. */
#define TL_NO_ID G_MININT64
#define TL_NO_CPU (-1)
#define TL_NO_PRIORITY G_MININT16
/* The duration of something that never ends. */
#define TL_OPEN (-1)

/* Times are kept within this of zero, so that the difference of any two fits in 64 bits. */
#define TL_MAX_TIME (G_MAXINT64 / 2)
