<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Pilot</name>
    <type>SOM</type>
    <description>The built-in controllers.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass><name>Robot</name><sharing>Subscribe</sharing></objectClass>
      <objectClass><name>Belief</name><sharing>Publish</sharing></objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>VelocityCommand</name><sharing>Publish</sharing></interactionClass>
      <interactionClass><name>PositionReport</name><sharing>Subscribe</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
