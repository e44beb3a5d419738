<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Pilot</name>
    <type>SOM</type>
    <description>Drives both robots, and measures how far they drift apart.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass><name>Robot</name><sharing>Publish</sharing></objectClass>
      <objectClass><name>Drift</name><sharing>Publish</sharing></objectClass>
    </objectClass>
  </objects>
</objectModel>
