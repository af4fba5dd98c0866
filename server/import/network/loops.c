#include "server/import/network/loops.h"

#include <stdlib.h>

#define MAX_STEPS 5000000
#define U_TURN_RAD 2.2
#define MAX_U_TURNS 1 /* A hairpin may lie on a junction; going back down a pit lane takes two. */
#define STRAIGHT_ON_RAD 0.45

/* A move is an edge in one direction: 2n is edge n as drawn, and 2n + 1 the other way. */
typedef struct {
    int from;    /* Its junction. */
    int sibling; /* The next move from there, or -1. */
    vector heading;
} move;

typedef struct {
    int first_move, degree;
    bool is_visited;
} junction;

typedef struct {
    const drawing *map;
    const network *roads;
    move *moves;
    junction *junctions;
    bool *is_closed; /* By edge. */
    int *route, route_length;
    long steps;
    bool obeys_signs;
    layouts *found;
} search;

static run run_of(const search *self, int index)
{
    const run part = self->roads->edges[index / 2].part;
    return index % 2 ? (run){part.strand, part.to, part.from, part.length_m} : part;
}

/* 1 if the move goes the way that cars race, -1 if against it, and 0 if nothing says. */
static int sign_of(const search *self, int index)
{
    const strand *part = &self->map->strands[self->roads->edges[index / 2].part.strand];
    return self->obeys_signs ? tags_racing_sign(&part->tags) * (index % 2 ? -1 : 1) : 0;
}

static int open_move(const search *self, int index)
{
    while (index >= 0 && self->is_closed[index / 2])
        index = self->moves[index].sibling;
    return index;
}

static void place_move(search *self, int index, int from)
{
    junction *at = &self->junctions[from];
    self->moves[index].from = from;
    self->moves[index].sibling = at->first_move;
    at->first_move = index;
    at->degree++;
}

/* Closes an edge, and whatever dead ends that leaves. */
static void close_edge(search *self, int index)
{
    self->is_closed[index / 2] = true;
    for (int side = 0; side < 2; side++)
        self->junctions[self->moves[index ^ side].from].degree--;
    for (int side = 0; side < 2; side++) {
        const junction *at = &self->junctions[self->moves[index ^ side].from];
        if (at->degree == 1)
            close_edge(self, open_move(self, at->first_move));
    }
}

static double turn_rad(const search *self, int in, int out)
{
    const vector back = self->moves[in ^ 1].heading;
    return fabs(vector_turn_rad((vector){-back.x, -back.z}, self->moves[out].heading));
}

static bool is_duplicate(const search *self, int a, int b)
{
    const edge *edges = self->roads->edges;
    return self->moves[a ^ 1].from == self->moves[b ^ 1].from &&
           fabs(edges[a / 2].part.length_m - edges[b / 2].part.length_m) < 0.01 &&
           fabs(vector_turn_rad(self->moves[a].heading, self->moves[b].heading)) < 1e-4;
}

static void close_duplicates(search *self)
{
    for (int index = 2 * self->roads->edge_count; index-- > 0;)
        for (int other = self->moves[index].sibling; other >= 0 && !self->is_closed[index / 2];
             other = self->moves[other].sibling)
            if (other / 2 != index / 2 && !self->is_closed[other / 2] &&
                is_duplicate(self, index, other))
                close_edge(self, index);
}

/* Two roads that go straight across each other, as in a figure of eight, do not meet. */
static void part_crossover(search *self, int index, int spare)
{
    junction *at = &self->junctions[index];
    int out[4] = {open_move(self, at->first_move)};
    for (int arm = 1; arm < 4; arm++)
        out[arm] = open_move(self, self->moves[out[arm - 1]].sibling);
    for (int across = 1; across < 4; across++) {
        const int left = out[across % 3 + 1], right = out[(across + 1) % 3 + 1];
        if (fmax(turn_rad(self, out[0] ^ 1, out[across]), turn_rad(self, left ^ 1, right)) >
                STRAIGHT_ON_RAD ||
            fmin(turn_rad(self, out[0] ^ 1, left), turn_rad(self, out[0] ^ 1, right)) <
                STRAIGHT_ON_RAD)
            continue;
        *at = (junction){.first_move = -1};
        for (int arm = 0; arm < 4; arm++)
            place_move(self, out[arm], arm == 0 || arm == across ? index : spare);
        return;
    }
}

static void prepare(search *self)
{
    const int count = self->roads->junction_count, move_count = 2 * self->roads->edge_count;
    for (int index = 0; index < 2 * count; index++)
        self->junctions[index] = (junction){.first_move = -1};
    for (int index = 0; index < move_count; index++) {
        const run part = run_of(self, index);
        self->is_closed[index / 2] = false;
        self->moves[index].heading = run_step(&self->map->metres, &part, false);
        place_move(self, index, self->roads->edges[index / 2].junctions[index % 2]);
    }
    close_duplicates(self);
    for (int index = 0; index < count; index++)
        if (self->junctions[index].degree == 1)
            close_edge(self, open_move(self, self->junctions[index].first_move));
    for (int index = 0; index < count; index++)
        if (self->junctions[index].degree == 4)
            part_crossover(self, index, count + index);
}

/* Keeps the route just found. One that began against its first edge is turned round. That repeats a
 * route found already, unless a sign on it forbade the other direction. */
static void keep_route(search *self)
{
    const int count = self->route_length, turned = self->route[0] % 2;
    run *runs = line_allocate(count, sizeof *runs);
    bool is_new = !turned;
    for (int index = 0; index < count; index++) {
        runs[index] = run_of(self, self->route[turned ? (count - index) % count : index] ^ turned);
        is_new |= sign_of(self, self->route[index]) != 0;
    }
    self->steps += count;
    layout route = layout_create(&self->map->metres, runs, count);
    if (is_new && route.length_m >= COURSE_MIN_LENGTH_M)
        layouts_add(self->found, route);
    else
        layout_free(&route);
}

static bool has_given_up(const search *self)
{
    return self->steps > MAX_STEPS || self->found->count > LOOPS_MOST;
}

static bool is_u_turn(const search *self, int in, int out)
{
    const run from = run_of(self, in), to = run_of(self, out);
    return self->junctions[self->moves[out].from].degree > 2 &&
           (from.strand != to.strand || from.to != to.from) && turn_rad(self, in, out) > U_TURN_RAD;
}

static void explore(search *self, int taken, int u_turns)
{
    if (u_turns > MAX_U_TURNS || sign_of(self, taken) < 0 || has_given_up(self))
        return;
    const int reached = self->moves[taken ^ 1].from;
    junction *at = &self->junctions[reached];
    self->steps++;
    self->route[self->route_length++] = taken;
    if (reached == self->moves[self->route[0]].from) {
        if (u_turns + is_u_turn(self, taken, self->route[0]) <= MAX_U_TURNS)
            keep_route(self);
    } else if (!at->is_visited) {
        at->is_visited = true;
        for (int next = at->first_move; next >= 0; next = self->moves[next].sibling, self->steps++)
            if (next != (taken ^ 1) && !self->is_closed[next / 2])
                explore(self, next, u_turns + is_u_turn(self, taken, next));
        at->is_visited = false;
    }
    self->route_length--;
}

/* Every route through the first edge, then without it every route through the next, and so on. */
static void explore_all(search *self)
{
    prepare(self);
    for (int index = 0; index < 2 * self->roads->edge_count; index += 2) {
        if (self->is_closed[index / 2])
            continue;
        explore(self, index, 0);
        if (self->obeys_signs)
            explore(self, index + 1, 0);
        close_edge(self, index);
    }
}

bool loops_find(const drawing *map, const network *roads, layouts *found)
{
    search self = {.map = map, .roads = roads, .found = found, .obeys_signs = true};
    self.moves = line_allocate(2 * (ptrdiff_t)roads->edge_count, sizeof *self.moves);
    self.junctions = line_allocate(2 * (ptrdiff_t)roads->junction_count, sizeof *self.junctions);
    self.is_closed = line_allocate(roads->edge_count, sizeof *self.is_closed);
    self.route = line_allocate(roads->edge_count + 1, sizeof *self.route);
    explore_all(&self);
    self.obeys_signs = false;
    if (found->count == 0)
        explore_all(&self);
    free(self.moves);
    free(self.junctions);
    free(self.is_closed);
    free(self.route);
    return !has_given_up(&self);
}
