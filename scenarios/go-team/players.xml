<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Players</name>
    <type>SOM</type>
    <description>Plays the seats, for people and with bots. It subscribes to none of the true state.</description>
  </modelIdentification>

  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>GoCommand</name><sharing>Subscribe</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
