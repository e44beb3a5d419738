<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Foragers</name>
    <type>SOM</type>
    <description>Moves the foragers, and asks for what they want to eat.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Forager</name>
        <sharing>Publish</sharing>
        <attribute><name>position</name><sharing>Publish</sharing></attribute>
        <attribute><name>heading</name><sharing>Publish</sharing></attribute>
        <attribute><name>energy</name><sharing>Publish</sharing></attribute>
      </objectClass>
      <objectClass>
        <name>Food</name>
        <sharing>Subscribe</sharing>
        <attribute><name>position</name><sharing>Subscribe</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>Eat</name><sharing>Publish</sharing></interactionClass>
      <interactionClass><name>Meal</name><sharing>Subscribe</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
