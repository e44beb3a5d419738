#!/usr/bin/env python3
"""An ordinary ROS 1 node that follows another robot. It knows Stage's topics, and nothing of fusim.

    ROS_NAMESPACE=robot_1 python3 ros-follower.py
"""
import math

import rospy
from geometry_msgs.msg import PointStamped, Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan

DISTANCE = 0.8  # It stops so far from where the leader was last heard to be.
CLEARANCE = 0.5
TOP_SPEED = 1.0


def wrap(angle):
    return math.atan2(math.sin(angle), math.cos(angle))


class Follower:
    def __init__(self):
        self.pose = None
        self.leader = None
        self.wheels = rospy.Publisher("cmd_vel", Twist, queue_size=10)
        rospy.Subscriber("leader", PointStamped, self.on_leader)
        rospy.Subscriber("base_pose_ground_truth", Odometry, self.on_pose, tcp_nodelay=True)
        rospy.Subscriber("base_scan", LaserScan, self.on_scan, tcp_nodelay=True)

    def on_leader(self, message):
        self.leader = message.point

    def on_pose(self, message):
        self.pose = message.pose.pose

    def on_scan(self, scan):
        self.wheels.publish(self.steer(scan) if self.pose and self.leader else Twist())

    def steer(self, scan):
        """Takes the direction nearest to the leader's in which the laser shows a clear lane."""
        dx, dy = self.leader.x - self.pose.position.x, self.leader.y - self.pose.position.y
        gap = math.hypot(dx, dy)
        bearing = wrap(math.atan2(dy, dx) - 2 * math.atan2(self.pose.orientation.z, self.pose.orientation.w))
        angles = [scan.angle_min + beam * scan.angle_increment for beam in range(len(scan.ranges))]
        near = [(a, r) for a, r in zip(angles, scan.ranges) if r < min(3 * CLEARANCE, gap - CLEARANCE)]

        def is_clear(way):
            return all(math.cos(a - way) <= 0 or r * abs(math.sin(a - way)) > CLEARANCE for a, r in near)

        ways = [bearing] + sorted(angles, key=lambda angle: abs(angle - bearing))
        turn = next(filter(is_clear, ways), math.pi / 2)
        command = Twist()
        command.linear.x = min(max(0.0, gap - DISTANCE), TOP_SPEED) * max(0.0, math.cos(turn))
        command.angular.z = 2 * turn
        return command


if __name__ == "__main__":
    rospy.init_node("follower")
    Follower()
    rospy.spin()
