<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.headgate.console</id>
  <name>Headgate</name>
  <summary>Watch and steer queued builds</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Headgate is a build scheduler and throttle with a console for on-call operators. It keeps one noisy site
      from backing up everyone's builds, and bulk work from overloading the build platform.
    </p>
  </description>
  <launchable type="desktop-id">headgate.desktop</launchable>
  <provides>
    <binary>headgate</binary>
    <binary>headgate-console</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.3.0" date="2027-01-02"/>
    <release version="0.2.0" date="2026-12-31"/>
    <release version="0.1.0" date="2026-12-31"/>
  </releases>
</component>
