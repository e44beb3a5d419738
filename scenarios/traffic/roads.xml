<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Roads</name>
    <type>SOM</type>
    <version>1</version>
    <description>Reads the map, and blocks and opens its roads.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Road</name>
        <sharing>Publish</sharing>
        <attribute><name>street</name><sharing>Publish</sharing></attribute>
        <attribute><name>course</name><sharing>Publish</sharing></attribute>
        <attribute><name>start</name><sharing>Publish</sharing></attribute>
        <attribute><name>end</name><sharing>Publish</sharing></attribute>
        <attribute><name>forwardLimit</name><sharing>Publish</sharing></attribute>
        <attribute><name>backwardLimit</name><sharing>Publish</sharing></attribute>
        <attribute><name>rank</name><sharing>Publish</sharing></attribute>
        <attribute><name>width</name><sharing>Publish</sharing></attribute>
        <attribute><name>blocked</name><sharing>Publish</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>ToggleRoad</name><sharing>Subscribe</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
