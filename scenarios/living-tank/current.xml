<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Current</name>
    <type>SOM</type>
    <description>Says how the water flows.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Current</name>
        <sharing>Publish</sharing>
        <attribute><name>position</name><sharing>Publish</sharing></attribute>
        <attribute><name>velocity</name><sharing>Publish</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
