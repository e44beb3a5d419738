<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Pike</name>
        <sharing>PublishSubscribe</sharing>
        <attribute><name>position</name><dataType>Position</dataType><order>TimeStamp</order></attribute>
        <attribute><name>heading</name><dataType>Radians</dataType><order>TimeStamp</order></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Bite</name>
        <sharing>PublishSubscribe</sharing>
        <order>TimeStamp</order>
        <parameter><name>fish</name><dataType>HLAunicodeString</dataType></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
