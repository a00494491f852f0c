<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/tracelane/Tracelane">
    <file>example.json.gz</file>
    <file>style.css</file>
    <file>ui/comparison-changes.ui</file>
    <file>ui/comparison.ui</file>
    <file>ui/panels.ui</file>
    <file>ui/record-form.ui</file>
    <file>ui/record.ui</file>
    <file>ui/search.ui</file>
    <file>ui/tab.ui</file>
    <file>ui/window.ui</file>
    <file alias="gtk/help-overlay.ui">ui/shortcuts.ui</file>
    <file alias="icons/scalable/apps/io.github.tracelane.Tracelane.svg">icons/io.github.tracelane.Tracelane.svg</file>
  </gresource>
</gresources>
