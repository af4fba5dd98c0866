/* The desk: who gets in, and what its forms say to the daemon. */
#include <stdio.h>

#include "tests/unit/web/asking.h"

static const char *const pages[] = {"/desk",
                                    "/desk/entries",
                                    "/desk/stewards",
                                    "/desk/race?id=1",
                                    "/desk/race?id=2",
                                    "/desk/log",
                                    "/desk/play",
                                    "/desk/files/race-1.chicane",
                                    "/desk/files/race-2.chicane"};
static const char *const forms[] = {"/desk/run", "/desk/logout"};

static desk_login issue(const char *name, uint32_t lasts_s)
{
    paddock *place = paddock_open();
    place->headers = (site_request){.host = "race.example.org"};
    place->live.unix_s = PADDOCK_UNIX_S;
    place->commands[0] = '\0';
    desk_login link;
    ck_assert(logins_issue(place->logins, name, lasts_s, PADDOCK_UNIX_S, &link));
    return link;
}

static const char *post(unsigned status, const char *path, const char *field, const char *secret,
                        const char *rest)
{
    char body[1024];
    snprintf(body, sizeof body, "%s=%s&%s", field, secret, rest);
    paddock_open()->headers.form = body;
    const char *answer = ask(status, "%s", path);
    paddock_open()->headers.form = NULL;
    return answer;
}

/* From now on the paddock's visits have its cookie. */
static const desk_login *log_in(const char *name, uint32_t lasts_s)
{
    static desk_login made;
    paddock *place = paddock_open();
    desk_login link = issue(name, lasts_s);
    post(303, "/desk/login", "code", link.secret, "");
    ck_assert_int_eq(sscanf(place->response.cookie, SITE_LOGIN_COOKIE "=%32[0-9a-f]", link.secret),
                     1);
    ck_assert(logins_find(place->logins, link.secret, false, PADDOCK_UNIX_S, &made));
    place->headers.login = made.secret;
    return &made;
}

static void assert_all_is_refused(const char *token)
{
    for (size_t i = 0; i < sizeof pages / sizeof *pages; i++)
        assert_lacks(ask(403, "%s", pages[i]), "hideout");
    ask(403, "/desk/play/index.html");
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        post(403, forms[i], "token", token, "word=next&word=league");
    ck_assert_str_eq(paddock_open()->commands, "");
}

START_TEST(with_no_login_every_call_fails)
{
    desk_login link = issue("ann", 60);
    assert_all_is_refused("");
    const char *const cookies[] = {"", "00000000000000000000000000000000", link.secret};
    for (size_t i = 0; i < sizeof cookies / sizeof *cookies; i++) {
        paddock_open()->headers.login = cookies[i];
        assert_all_is_refused(cookies[i]);
    }
}
END_TEST

START_TEST(a_link_outlives_its_previews_and_works_once)
{
    desk_login link = issue("ann", 60);
    for (int preview = 0; preview < 2; preview++) {
        assert_has(ask(200, "/desk/login?code=%s", link.secret), "Log in as <bdi>ann");
        ck_assert_str_eq(paddock_open()->response.cookie, "");
    }
    paddock_open()->headers.origin = "https://race.example.org";
    post(303, "/desk/login", "code", link.secret, "");
    assert_has(paddock_open()->response.cookie, "; Max-Age=60; HttpOnly; SameSite=Lax; Secure");
    assert_lacks(paddock_open()->response.cookie, link.secret);
    ask(403, "/desk/login?code=%s", link.secret);
    post(403, "/desk/login", "code", link.secret, "");
    paddock_open()->headers.login = link.secret;
    assert_all_is_refused(link.secret);
}
END_TEST

START_TEST(links_and_logins_expire_and_can_be_revoked)
{
    paddock *place = paddock_open();
    desk_login link = issue("ann", LOGIN_LONGEST_S);
    place->live.unix_s += LOGIN_LINK_LASTS_S;
    ask(403, "/desk/login?code=%s", link.secret);
    post(403, "/desk/login", "code", link.secret, "");

    const desk_login *login = log_in("ann", 60);
    place->live.unix_s += 59;
    ask(200, "/desk");
    place->live.unix_s += 1;
    assert_all_is_refused(login->form_token);

    link = issue("Bob", 60);
    login = log_in("bob", 60);
    ck_assert_uint_eq(logins_revoke(place->logins, "BOB", PADDOCK_UNIX_S), 2);
    assert_all_is_refused(login->form_token);
    post(403, "/desk/login", "code", link.secret, "");

    login = log_in("cy", 60);
    post(303, "/desk/logout", "token", login->form_token, "");
    assert_all_is_refused(login->form_token);
}
END_TEST

START_TEST(another_site_cannot_call_even_with_the_cookie_and_the_token)
{
    paddock *place = paddock_open();
    desk_login link = issue("bob", 60);
    const desk_login *login = log_in("ann", 60);
    place->headers.host = "race.example.org:7450";
    const char *const others[] = {"https://evil.example", "null", "http://race.example.org:8080",
                                  "http://race.example.org",
                                  "http://race.example.org.evil.example:7450"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        place->headers.origin = others[i];
        assert_all_is_refused(login->form_token);
        post(403, "/desk/login", "code", link.secret, "");
    }
    place->headers.origin = NULL;
    place->headers.fetch_site = "same-site";
    post(403, "/desk/run", "token", login->form_token, "word=next");
    place->headers.fetch_site = NULL;
    post(403, "/desk/run", "token", link.secret, "word=next");
    post(403, "/desk/run", "other", "", "word=next");
    ask(405, "/desk/run?token=%s&word=next", login->form_token);
    ck_assert_str_eq(place->commands, "");
    place->headers.origin = "http://race.example.org:7450";
    post(303, "/desk/run", "token", login->form_token, "word=next");
    ck_assert_str_eq(place->commands, "ann [\"next\"]\n");
}
END_TEST

START_TEST(a_form_spells_a_command_once)
{
    paddock *place = paddock_open();
    const char *token = log_in("ann", 60)->form_token;
    for (int tap = 0; tap < 2; tap++)
        post(303, "/desk/run", "token", token,
             "serial=1&page=race&about=7%0D%0A&text=penalty+7&word=Jos%C3%A9+R&text=&text=5+late&"
             "note=again");
    ck_assert_str_eq(place->response.location, "race?id=7%0D%0A");
    post(303, "/desk/run", "token", token, "serial=2&word=grid&lines=a+b+%0D%0A%0D%0Ac&note=");
    post(400, "/desk/run", "token", token, "word=%FF");
    post(400, "/desk/run", "token", token, "word=a%00b");
    post(400, "/desk/run", "token", token, "text=");
    ck_assert_str_eq(place->commands,
                     "ann [\"penalty\",\"7\",\"José R\",\"5\",\"late\",\"//\",\"again\"]\n"
                     "ann [\"grid\",\"a b\",\"c\"]\n");
    assert_lacks(ask(200, "/desk?refresh=1"), "did it");
    assert_has(ask(200, "/desk"), "&#60;script&#62; did it");
    assert_lacks(ask(200, "/desk"), "did it");
}
END_TEST

START_TEST(an_admin_sees_private_rooms_at_the_desk_only_and_names_stay_text)
{
    log_in(MARKUP_NAME, 60);
    for (size_t i = 0; i < sizeof pages / sizeof *pages; i++)
        assert_lacks(ask(200, "%s", pages[i]), "<script>");
    assert_has(ask(200, "/desk?room=hideout"), "hermit");
    ck_assert(paddock_open()->response.is_secret);
    const char *body = ask(200, "/desk?room=open");
    assert_has(body, "name=\"word\" value=\"&#60;script&#62;&#34;&#39;&#38;{{root}}\"");
    assert_lacks(body, "<script>");
    assert_lacks(ask(200, "/desk/entries?championship=cup"), "<script>");
    long long race = number_from("select race_id from race_results where room = 'hideout'");
    ask(404, "/race?id=%lld", race);
    ask(404, "/files/race-%lld.chicane", race);
    paddock_open()->headers = (site_request){0};
}
END_TEST

SUITE(desk, with_no_login_every_call_fails, a_link_outlives_its_previews_and_works_once,
      links_and_logins_expire_and_can_be_revoked,
      another_site_cannot_call_even_with_the_cookie_and_the_token, a_form_spells_a_command_once,
      an_admin_sees_private_rooms_at_the_desk_only_and_names_stay_text)
