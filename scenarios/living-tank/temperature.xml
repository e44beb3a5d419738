<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Temperature</name>
    <type>SOM</type>
    <description>Says how warm the water is.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Temperature</name>
        <sharing>Publish</sharing>
        <attribute><name>position</name><sharing>Publish</sharing></attribute>
        <attribute><name>degrees</name><sharing>Publish</sharing></attribute>
        <attribute><name>slope</name><sharing>Publish</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
