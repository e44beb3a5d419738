<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Simulator</name>
    <type>SOM</type>
    <description>Moves the robots and works their lasers.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass><name>Robot</name><sharing>Publish</sharing></objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>VelocityCommand</name><sharing>Subscribe</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
