<?xml version="1.0" encoding="UTF-8"?>
<!-- With no bindings, input reaches a window directly and not by way of the window manager. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard/>
  <mouse/>
  <applications>
    <application type="normal">
      <decor>no</decor>
      <focus>yes</focus>
      <position force="yes"><x>0</x><y>0</y></position>
    </application>
    <application title="Drag Source">
      <focus>no</focus>
      <position force="yes"><x>1180</x><y>700</y></position>
    </application>
  </applications>
</openbox_config>
