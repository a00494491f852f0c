#include "compare/comparison-window.h"

#include "choosing.h"
#include "compare/view.h"
#include "places.h"
#include "problems.h"
#include "progress.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

struct _TlComparisonWindow {
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkMenuButton *before_problems;
  GtkMenuButton *after_problems;
  GtkStack *stack;
  AdwBin *view_bin;
  TlProgress *progress;
  AdwStatusPage *refusal;

  TlSides *sides;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE(TlComparisonWindow, tl_comparison_window, ADW_TYPE_APPLICATION_WINDOW)

static void
show_problems(GtkMenuButton *button, const TlScope *scope, const char *side)
{
  tl_problems_button_update(button, scope->trace);
  adw_button_content_set_label(ADW_BUTTON_CONTENT(gtk_menu_button_get_child(button)), side);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, side,
                                 -1);
}

static void
show_view(TlComparisonWindow *self)
{
  TlSides *sides = self->sides;
  g_autoptr(TlViewState) before = tl_view_state_new(g_steal_pointer(&sides->layouts[TL_BEFORE]));
  g_autoptr(TlViewState) after = tl_view_state_new(g_steal_pointer(&sides->layouts[TL_AFTER]));

  tl_view_state_set_scope(before, sides->scopes[TL_BEFORE]);
  tl_view_state_set_scope(after, sides->scopes[TL_AFTER]);
  adw_bin_set_child(self->view_bin, tl_comparison_view_new((TlViewState *[]){before, after},
                                                           (const char *const *)sides->titles));
  show_problems(self->before_problems, sides->scopes[TL_BEFORE], _("Before"));
  show_problems(self->after_problems, sides->scopes[TL_AFTER], _("After"));
  gtk_stack_set_visible_child_name(self->stack, "view");
  gtk_widget_grab_focus(adw_bin_get_child(self->view_bin));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "comparison.swap", TRUE);
}

static void
on_prepared(gpointer owner, gpointer result, const GError *error)
{
  TlComparisonWindow *self = owner;

  tl_progress_stop(self->progress);
  if (result) {
    show_view(self);
    return;
  }

  g_autofree char *markup = tl_markup_of(error->message);
  adw_status_page_set_description(self->refusal, markup);
  gtk_stack_set_visible_child_name(self->stack, "refused");
}

static void
protect_paths(TlComparisonWindow *self)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  for (TlSide side = 0; side < TL_N_SIDES; side++)
    g_strv_builder_addv(builder, (const char **)self->sides->paths[side]);

  g_auto(GStrv) paths = g_strv_builder_end(builder);
  tl_set_shown_paths(self, (const char *const *)paths);
}

/* Takes @sides. */
static void
prepare(TlComparisonWindow *self, TlSides *sides)
{
  static const TlJob job = {tl_sides_prepare, (GDestroyNotify)tl_sides_unref, NULL, on_prepared};
  g_autofree char *title =
      g_str_equal(sides->titles[TL_BEFORE], sides->titles[TL_AFTER])
          ? g_strdup(sides->titles[TL_BEFORE])
          : g_strjoin(" → ", sides->titles[TL_BEFORE], sides->titles[TL_AFTER], NULL);

  gtk_window_set_title(GTK_WINDOW(self), title);
  adw_window_title_set_title(self->title, title);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "comparison.swap", FALSE);
  g_clear_pointer(&self->sides, tl_sides_unref);
  self->sides = sides;
  protect_paths(self);
  tl_progress_start(self->progress, tl_sides_progress, sides);
  tl_job_start(&self->job, &job, tl_sides_ref(sides), self);
}

static TlSideInput
as_shown(TlComparisonWindow *self, TlSide side)
{
  TlComparisonView *view = TL_COMPARISON_VIEW(adw_bin_get_child(self->view_bin));

  return (TlSideInput){(const char *const *)self->sides->paths[side],
                       tl_view_state_get_scope(tl_comparison_view_get_state(view, side))};
}

static void
swap(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlComparisonWindow *self = TL_COMPARISON_WINDOW(widget);

  prepare(self, tl_sides_new(as_shown(self, TL_AFTER), as_shown(self, TL_BEFORE)));
}

void
tl_comparison_window_open(GtkApplication *application, TlSideInput before, TlSideInput after)
{
  TlComparisonWindow *self =
      g_object_new(TL_TYPE_COMPARISON_WINDOW, "application", application, NULL);

  prepare(self, tl_sides_new(before, after));
  gtk_window_present(GTK_WINDOW(self));
}

static void
tl_comparison_window_dispose(GObject *object)
{
  TlComparisonWindow *self = TL_COMPARISON_WINDOW(object);

  tl_job_cancel(&self->job);
  if (self->sides)
    tl_progress_stop(self->progress);
  g_clear_pointer(&self->sides, tl_sides_unref);
  G_OBJECT_CLASS(tl_comparison_window_parent_class)->dispose(object);
}

static void
tl_comparison_window_class_init(TlComparisonWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_comparison_window_dispose;
  gtk_widget_class_install_action(widget_class, "comparison.swap", NULL, swap);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                      NULL);

  g_type_ensure(TL_TYPE_PROGRESS);
  gtk_widget_class_set_template_from_resource(widget_class, TL_RESOURCE_PATH "/ui/comparison.ui");
  gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, title);
  gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, before_problems);
  gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, after_problems);
  gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, stack);
  gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, view_bin);
  gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, progress);
  gtk_widget_class_bind_template_child(widget_class, TlComparisonWindow, refusal);
  gtk_widget_class_bind_template_callback(widget_class, gtk_window_close);
}

static void
tl_comparison_window_init(TlComparisonWindow *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
