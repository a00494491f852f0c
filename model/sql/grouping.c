#include "sql/grouping.h"

typedef struct {
  gint64 key;
  /* NULL unless the value is text. */
  const char *text;
  guint32 number;
  guint32 size;
} Group;

typedef struct {
  guint32 row;
  guint32 group;
} Member;

void
tl_sql_grouping_clear(TlSqlGrouping *grouping)
{
  tl_map_clear(&grouping->numbers_by_key);
  tl_buffer_clear(&grouping->groups);
  tl_buffer_clear(&grouping->members);
}

bool
tl_sql_grouping_supports(const TlSqlColumn *column)
{
  const TlSqlType *type = column->type;

  /* The key of NULL is an integer as well, which only these columns never hold. */
  return type->cell == TL_CELL_STRING_ID || type->bias || column->traits & TL_SQL_OF_LANE;
}

void
tl_sql_grouping_add(TlSqlGrouping *grouping, const TlSqlColumn *column, TlSqlRow *row)
{
  gint64 key = tl_sql_key(row, column);
  guint32 *number = tl_map_slot(&grouping->numbers_by_key, key);

  if (!*number) {
    bool is_text = column->type->cell == TL_CELL_STRING_ID && key != TL_SQL_NULL_KEY;

    *number = tl_buffer_count(&grouping->groups, Group) + 1;
    *tl_buffer_push(&grouping->groups, Group) =
        (Group){key, is_text ? tl_trace_string(row->trace, key) : NULL, *number - 1};
  }
  tl_buffer_items(&grouping->groups, Group)[*number - 1].size++;
  *tl_buffer_push(&grouping->members, Member) = (Member){row->number, *number - 1};
}

static int
compare_groups(const void *first, const void *second)
{
  const Group *a = first;
  const Group *b = second;

  return a->text && b->text ? strcmp(a->text, b->text) : (a->key > b->key) - (a->key < b->key);
}

void
tl_sql_grouping_finish(TlSqlGrouping *grouping, bool descending, TlBuffer *numbers)
{
  Group *groups = tl_buffer_items(&grouping->groups, Group);
  gsize n_groups = tl_buffer_count(&grouping->groups, Group);
  const Member *members = tl_buffer_items(&grouping->members, Member);
  gsize n_members = tl_buffer_count(&grouping->members, Member);
  g_auto(TlBuffer) places = {0};

  if (!n_groups)
    return;
  qsort(groups, n_groups, sizeof *groups, compare_groups);

  guint32 *next_place = tl_buffer_extend(&places, n_groups * sizeof(guint32));
  guint32 place = 0;
  for (gsize i = 0; i < n_groups; i++) {
    const Group *group = &groups[descending ? n_groups - 1 - i : i];
    next_place[group->number] = place;
    place += group->size;
  }

  guint32 *ordered = tl_buffer_extend(numbers, n_members * sizeof(guint32));
  for (gsize i = 0; i < n_members; i++)
    ordered[next_place[members[i].group]++] = members[i].row;
}
