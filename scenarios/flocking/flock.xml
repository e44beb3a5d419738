<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Flock</name>
    <type>SOM</type>
    <description>Moves the birds.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Bird</name>
        <sharing>PublishSubscribe</sharing>
        <attribute><name>position</name><sharing>PublishSubscribe</sharing></attribute>
        <attribute><name>velocity</name><sharing>PublishSubscribe</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
