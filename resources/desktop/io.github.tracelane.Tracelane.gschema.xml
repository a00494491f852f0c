<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tracelane">
  <!-- The values are those of TlPanel. -->
  <enum id="io.github.tracelane.Tracelane.Panel">
    <value nick="none" value="-1"/>
    <value nick="selection" value="0"/>
    <value nick="flame-graph" value="1"/>
    <value nick="statistics" value="2"/>
    <value nick="events" value="3"/>
    <value nick="sql" value="4"/>
    <value nick="waits" value="5"/>
  </enum>
  <schema id="io.github.tracelane.Tracelane" path="/io/github/tracelane/Tracelane/">
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Width and height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="panel" enum="io.github.tracelane.Tracelane.Panel">
      <default>'none'</default>
      <summary>The panel that is open under the timeline</summary>
    </key>
    <key name="panel-height" type="i">
      <range min="0"/>
      <default>0</default>
      <summary>Height of the panel in pixels, or 0 for the default</summary>
    </key>
  </schema>
</schemalist>
