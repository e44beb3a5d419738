<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>School</name>
    <type>SOM</type>
    <description>Moves the fish.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Fish</name>
        <sharing>PublishSubscribe</sharing>
        <attribute><name>position</name><sharing>PublishSubscribe</sharing></attribute>
        <attribute><name>heading</name><sharing>PublishSubscribe</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
