<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification><name>shore</name><type>SOM</type></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass><name>Boat</name><sharing>Subscribe</sharing></objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>Horn</name><sharing>Subscribe</sharing></interactionClass>
      <interactionClass><name>Hail</name><sharing>Publish</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
