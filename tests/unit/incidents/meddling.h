/* Ways to make the rig's drivers misbehave. */
#ifndef TESTS_UNIT_INCIDENTS_MEDDLING_H
#define TESTS_UNIT_INCIDENTS_MEDDLING_H

#include "tests/unit/league/rig.h"

/* From one car to another, along the road. */
double gap_m(const rig_driver *from, const rig_driver *to);
/* On the centre line. With a negative speed it faces the wrong way. */
void put(rig_driver *driver, double at_m, int32_t speed_m_s);
/* Runs until the driver's race has started. */
void start(rig *self, const rig_driver *driver);
/* Red runs into blue, who is going 10 m/s slower, and the incident is saved. */
void shunt(rig *self, rig_driver *red, rig_driver *blue);

/* For rig_driver.meddle. */
void ram(rig_driver *driver, car_controls *controls);
void keep_to_the_middle(rig_driver *driver, car_controls *controls);

#endif
