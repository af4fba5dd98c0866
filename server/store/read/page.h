/* Part of a board as a subquery of rank and lap_id, for players' queries and listings alike. */
#ifndef SERVER_STORE_READ_PAGE_H
#define SERVER_STORE_READ_PAGE_H

#define BOARD_ORDER "ORDER BY autopilot, lap_ms, set_at, lap_id"
#define BOARD_PAGE(board_id, audience, offset, limit)                                              \
    "(SELECT " offset " + row_number() OVER (" BOARD_ORDER ") AS rank, lap_id FROM "               \
    "(SELECT * FROM bests WHERE board_id = " board_id " AND audience = " audience " " BOARD_ORDER  \
    " LIMIT " limit " OFFSET " offset "))"

#endif
