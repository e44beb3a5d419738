<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Food</name>
    <type>SOM</type>
    <description>Keeps the food, and settles who gets what.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Food</name>
        <sharing>Publish</sharing>
        <attribute><name>position</name><sharing>Publish</sharing></attribute>
        <attribute><name>amount</name><sharing>Publish</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>Eat</name><sharing>Subscribe</sharing></interactionClass>
      <interactionClass><name>Meal</name><sharing>Publish</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
