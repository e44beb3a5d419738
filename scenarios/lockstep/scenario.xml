<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="lockstep" steps="1000" step="1 s">
  <fom file="../../foms/lockstep.xml"/>
  <workload objects="25" api="bulk"/>
  <federate name="publisher" file="publisher.ts" som="publisher.xml"/>
  <federate name="subscriber" file="subscriber.ts" som="subscriber.xml" federates="2"/>
</scenario>
