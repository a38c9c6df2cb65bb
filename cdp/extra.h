/* The driver's share of tests, personas, journeys and chaos. */
#ifndef DRIVER_EXTRA_H
#define DRIVER_EXTRA_H

#include "cdp/driver.h"

/* emulate.c */
const char *emulate_persona(void);
bool emulate_keyboard_only(void);
int emulate_width(void);
void emulate_network(const struct session *s, bool offline, int latency);

/* chaos.c */
void chaos_session(const struct session *s);
int chaos_run(int (*run)(void));

/* witness.c */

json_t *witness_where(void);

/* journey.c */
bool journey_running(void);
void journey_note(json_t *action);
int journey_picture(void);

/* patience.c */
void patience_update(json_t *journey, int seconds);

#endif
