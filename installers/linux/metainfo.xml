<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.owldesktop.Owl</id>
  <name>Owl</name>
  <summary>Run coding agents while you are away from the keyboard</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Owl keeps a queue of Jobs for your coding agents, and works through it while your computer is
      idle. It freezes them the moment you come back.
    </p>
    <p>Each Job has a git branch of its own, which waits for your review with its check results.</p>
  </description>
  <launchable type="desktop-id">owl.desktop</launchable>
  <provides>
    <binary>owl</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
