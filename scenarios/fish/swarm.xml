<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Swarm</name>
    <type>SOM</type>
    <description>Moves its own fish, and sees all of them.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Animal</name>
        <sharing>Neither</sharing>
        <objectClass>
          <name>Fish</name>
          <sharing>PublishSubscribe</sharing>
          <attribute><name>position</name><sharing>PublishSubscribe</sharing></attribute>
          <attribute><name>heading</name><sharing>PublishSubscribe</sharing></attribute>
          <attribute><name>speed</name><sharing>Publish</sharing></attribute>
        </objectClass>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
