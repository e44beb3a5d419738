import hla.rti1516_2025.*;
import hla.rti1516_2025.encoding.*;
import hla.rti1516_2025.exceptions.*;
import hla.rti1516_2025.time.*;
import java.util.*;

/** Chases the nearest fish, and bites it. It uses only the standard API of HLA 4, and counts time in seconds. */
public class Pike extends NullFederateAmbassador {
  private static final double REACH = 2;
  private static final double SECONDS_TO_SWALLOW = 2;

  private record Point(double x, double y) {
    double distanceTo(Point other) {
      return Math.hypot(other.x - x, other.y - y);
    }
  }

  private final RTIambassador rti;
  private final EncoderFactory encoders;
  private final Map<ObjectInstanceHandle, String> names = new HashMap<>();
  private final Map<String, Point> school = new TreeMap<>();
  private AttributeHandle fishPosition, ownPosition, ownHeading;
  private boolean waiting, over;

  public static void main(String[] args) throws Exception {
    new Pike().hunt(args[0], Double.parseDouble(args[1]), Double.parseDouble(args[2]));
  }

  Pike() throws RTIinternalError {
    RtiFactory factory = RtiFactoryFactory.getRtiFactory();
    rti = factory.getRtiAmbassador();
    encoders = factory.getEncoderFactory();
  }

  void hunt(String federation, double step, double speed) throws RTIexception {
    rti.connect(this, CallbackModel.HLA_EVOKED);
    rti.joinFederationExecution("pike", "Pike", federation);
    HLAfloat64TimeFactory times = (HLAfloat64TimeFactory) rti.getTimeFactory();

    ObjectClassHandle fishClass = rti.getObjectClassHandle("Animal.Fish");
    fishPosition = rti.getAttributeHandle(fishClass, "position");
    rti.subscribeObjectClassAttributes(fishClass, setOf(fishPosition));
    ObjectClassHandle pikeClass = rti.getObjectClassHandle("Pike");
    ownPosition = rti.getAttributeHandle(pikeClass, "position");
    ownHeading = rti.getAttributeHandle(pikeClass, "heading");
    rti.publishObjectClassAttributes(pikeClass, setOf(ownPosition, ownHeading));
    InteractionClassHandle bite = rti.getInteractionClassHandle("Bite");
    ParameterHandle victim = rti.getParameterHandle(bite, "fish");
    rti.publishInteractionClass(bite);

    rti.enableTimeRegulation(times.makeInterval(step));
    await();
    rti.enableTimeConstrained();
    await();

    // The logs show what follows the # as the id. Values sent before the first advance are the starting state.
    rti.reserveObjectInstanceName("Pike#1");
    await();
    ObjectInstanceHandle self = rti.registerObjectInstance(pikeClass, "Pike#1");
    Point here = new Point(50, 50);
    double heading = 0;
    double hungryAt = 0;
    rti.updateAttributeValues(self, encode(here, heading), null);

    for (long n = 0; ; n++) {
      rti.timeAdvanceRequest(times.makeTime(n * step));
      await();
      if (over) break;
      HLAfloat64Time next = times.makeTime((n + 1) * step);
      String prey = n * step < hungryAt ? null : nearestTo(here);
      if (prey != null) {
        Point there = school.get(prey);
        heading = Math.atan2(there.y - here.y, there.x - here.x);
        double way = Math.min(speed * step, here.distanceTo(there));
        here = new Point(here.x + way * Math.cos(heading), here.y + way * Math.sin(heading));
        if (here.distanceTo(there) < REACH) {
          ParameterHandleValueMap values = rti.getParameterHandleValueMapFactory().create(1);
          values.put(victim, encoders.createHLAunicodeString(prey).toByteArray());
          rti.sendInteraction(bite, values, "1".getBytes(), next);
          hungryAt = n * step + SECONDS_TO_SWALLOW;
        }
      }
      rti.updateAttributeValues(self, encode(here, heading), null, next);
    }
    rti.disconnect();
  }

  private String nearestTo(Point here) {
    return school.keySet().stream().min(Comparator.comparing(id -> here.distanceTo(school.get(id)))).orElse(null);
  }

  /** Takes callbacks until one answers the last request. */
  private void await() throws RTIexception {
    for (waiting = true; waiting && !over; ) rti.evokeCallback(1);
  }

  private AttributeHandleSet setOf(AttributeHandle... attributes) throws RTIexception {
    AttributeHandleSet set = rti.getAttributeHandleSetFactory().create();
    set.addAll(List.of(attributes));
    return set;
  }

  private HLAfixedRecord recordOf(HLAfloat64BE x, HLAfloat64BE y) {
    HLAfixedRecord position = encoders.createHLAfixedRecord();
    position.add(x);
    position.add(y);
    return position;
  }

  private AttributeHandleValueMap encode(Point at, double heading) throws RTIexception {
    AttributeHandleValueMap values = rti.getAttributeHandleValueMapFactory().create(2);
    values.put(ownPosition, recordOf(encoders.createHLAfloat64BE(at.x), encoders.createHLAfloat64BE(at.y)).toByteArray());
    values.put(ownHeading, encoders.createHLAfloat64BE(heading).toByteArray());
    return values;
  }

  @Override
  public void discoverObjectInstance(
      ObjectInstanceHandle fish, ObjectClassHandle objectClass, String name, FederateHandle producer) {
    names.put(fish, name.substring(name.indexOf('#') + 1));
  }

  @Override
  public void reflectAttributeValues(
      ObjectInstanceHandle fish, AttributeHandleValueMap values, byte[] tag, TransportationTypeHandle transportation,
      FederateHandle producer, RegionHandleSet regions, LogicalTime<?, ?> time, OrderType sent, OrderType received,
      MessageRetractionHandle retraction) throws FederateInternalError {
    HLAfloat64BE x = encoders.createHLAfloat64BE(), y = encoders.createHLAfloat64BE();
    try {
      recordOf(x, y).decode(values.get(fishPosition));
    } catch (DecoderException error) {
      throw new FederateInternalError(error.getMessage());
    }
    school.put(names.get(fish), new Point(x.getValue(), y.getValue()));
  }

  @Override
  public void removeObjectInstance(ObjectInstanceHandle fish, byte[] tag, FederateHandle producer) {
    school.remove(names.remove(fish));
  }

  @Override public void objectInstanceNameReservationSucceeded(String name) { waiting = false; }
  @Override public void timeRegulationEnabled(LogicalTime<?, ?> time) { waiting = false; }
  @Override public void timeConstrainedEnabled(LogicalTime<?, ?> time) { waiting = false; }
  @Override public void timeAdvanceGrant(LogicalTime<?, ?> time) { waiting = false; }
  @Override public void federateResigned(String reason) { over = true; }
  @Override public void connectionLost(String reason) { System.exit(1); }
}
