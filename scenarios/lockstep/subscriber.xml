<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>subscriber</name><type>SOM</type></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass><name>Sample</name><sharing>Subscribe</sharing></objectClass>
    </objectClass>
  </objects>
</objectModel>
