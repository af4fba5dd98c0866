/* What answers each path. */
#ifndef SERVER_WEB_HANDLERS_H
#define SERVER_WEB_HANDLERS_H

#include "server/web/visit.h"

web_handler page_home, page_board, page_drivers, page_driver, page_ratings;
web_handler page_races, page_race, page_round;
web_handler page_standings, page_teams, page_team, page_entries, page_calendar, feed_calendar;
web_handler page_live, page_timing, page_lap;
web_handler page_play, play_file, page_download, download_installer;
web_handler api_listing, api_live, api_compare, api_status, api_metrics;
web_handler page_tower;
web_handler page_servers, api_fleet, api_ping;
web_handler file_download, file_map;

#endif
