/* Code is not loaded from where others could have put it. */
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "core/base/trust.h"
#include "tests/support/command.h"

#define COMPILED "(1 compiled, 0 cached)"
#define CACHED "(0 compiled, 1 cached)"

enum {
    STRANGER = 54321 /* a user, and a group, that has no part in the tests */
};

static int write_case(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    umask(022);
    write_text("case.cfg", "source = \"k.c\"; globals = { x = 0; }; loops = { k = { args = "
                           "\"write x\"; }; }; program = (\"k\", { print = \"x\"; });");
    write_text("k.c", "void k(long *x) { *x = 7; }");
    return setenv("YOKE_CACHE_DIR", "cache", 1);
}

static void need_root(const char *what)
{
    write_text("gift", "");
    if (geteuid() == 0 && chown("gift", STRANGER, STRANGER) == 0)
        return;
    print_message("skipped: %s, since only root can give files away\n", what);
    skip();
}

static void check_run(const char *kernels, const char *warning)
{
    const struct outcome outcome = RUN_YOKE("run", "case.cfg");
    assert_prints(outcome, "x=7\n");
    assert_contains(outcome.err, kernels);
    assert_contains(outcome.err, warning ? warning : "");
    assert_true(warning || !strstr(outcome.err, "warning"));
}

static const char *only_entry(void)
{
    glob_t found;
    assert_int_equal(glob("cache/kernels/*", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    const char *entry = text("%s", found.gl_pathv[0]);
    globfree(&found);
    return entry;
}

static void check_mode(const char *path, mode_t mode)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, mode);
}

static void the_cache_is_private_whatever_the_umask(void **state)
{
    (void)state;
    umask(0);
    check_run(COMPILED, NULL);
    check_mode("cache", 0700);
    check_mode("cache/kernels", 0700);
    check_mode(only_entry(), 0600);
    chmod(only_entry(), 0606);
    check_run(COMPILED, NULL);
    check_run(CACHED, NULL);
}

static void a_cache_that_others_can_write_to_is_not_used(void **state)
{
    (void)state;
    check_run(COMPILED, NULL);
    chmod("cache/kernels", 0703);
    check_run(COMPILED,
              "others can write to cache/kernels, and so could plant code there; run chmod");
    assert_int_equal(RUN_YOKE("compile", "case.cfg", "--plugin", "cpu").status, 1);
    chmod("cache/kernels", 0755);
    chmod("cache", 01777);
    check_run(COMPILED, "others can write to cache,");
    chmod("cache", 0755);
    check_run(CACHED, NULL);
}

static void another_users_cache_is_not_used(void **state)
{
    (void)state;
    need_root("another user's cache");
    check_run(COMPILED, NULL);
    assert_int_equal(chown(only_entry(), STRANGER, -1), 0);
    check_run(COMPILED, NULL);
    assert_int_equal(chown("cache/kernels", STRANGER, -1), 0);
    check_run(COMPILED, "cache/kernels belongs to another user (54321)");
}

static void check_library(const char *setting, const char *refusal)
{
    const struct outcome outcome = RUN_YOKE("run", "case.cfg", "--set", setting);
    assert_contains(outcome.err, refusal ? refusal : "");
    assert_int_equal(outcome.status, refusal ? 2 : 0);
}

static void plugins_and_policies_are_judged_with_their_folders_and_links(void **state)
{
    (void)state;
    static const char plugin[] = "devices.cpu.plugin=top/own/cpu.so";
    static const char policy[] = "schedule.policy=top/own/threshold.so";
    assert_prints(
        run_program(WORDS("install", "-D", "-t", "top/own", BUILD_FOLDER "/lib/yoke/cpu.so",
                          BUILD_FOLDER "/lib/threshold.so")),
        "");
    assert_int_equal(symlink("top/own/cpu.so", "link.so"), 0);
    assert_int_equal(symlink(BUILD_FOLDER "/lib/yoke/cpu.so", "top/link.so"), 0);
    chmod("top", 01777);
    check_library(plugin, NULL);
    check_library(policy, NULL);
    check_library("devices.cpu.plugin=link.so", NULL);
    check_library("devices.cpu.plugin=top/link.so", "/top, and so could plant code there; use a");
    chmod("top", 0777);
    check_library(plugin, "/top, and so could plant code there; run chmod go-w on it");
    check_library(policy, "as a policy: others can write to");
    check_library("devices.cpu.plugin=link.so", "/top, and so could plant code");
    chmod("top", 0755);
    chmod("top/own/cpu.so", 0757);
    check_library(plugin, "/top/own/cpu.so, and so could plant code");
    assert_contains(run_program(WORDS("env", "YOKE_PLUGIN_PATH=top/own", YOKE, "devices")).out,
                    "unusable: cannot load top/own/cpu.so as a plugin: others can write to");
}

/* Most systems have an account such as daemon, with a group of its own. */
static const struct passwd *user_with_private_group(void)
{
    const struct passwd *user;
    for (setpwent(); (user = getpwent());) {
        const struct group *group = getgrgid(user->pw_gid);
        if (user->pw_gid && group && !*group->gr_mem && !strcmp(group->gr_name, user->pw_name))
            break;
    }
    return user;
}

static bool is_trusted(uid_t user, gid_t group)
{
    char real[PATH_MAX];
    assert_int_equal(chown("k.c", user, group), 0);
    assert_int_equal(seteuid(user), 0);
    const yoke_status status = trust_path("k.c", real, &(yoke_error){""});
    assert_int_equal(seteuid(0), 0);
    prctl(PR_SET_DUMPABLE, 1); /* as it was, or LeakSanitizer could not look in */
    return status == YOKE_OK;
}

/* As setfacl would, if the file system has access lists. */
static bool let_stranger_write(const char *path)
{
    const struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[5];
    } list = {{POSIX_ACL_XATTR_VERSION},
              {{ACL_USER_OBJ, 6, 0},
               {ACL_USER, 6, STRANGER},
               {ACL_GROUP_OBJ, 4, 0},
               {ACL_MASK, 6, 0},
               {ACL_OTHER, 4, 0}}};
    return setxattr(path, "system.posix_acl_access", &list, sizeof list, 0) == 0;
}

static void only_a_users_own_group_may_write(void **state)
{
    (void)state;
    need_root("private groups");
    const struct passwd *user = user_with_private_group();
    assert_non_null(user);
    const uid_t owner = user->pw_uid;
    const gid_t group = user->pw_gid;
    endpwent();
    chmod(".", 0755);
    chmod("k.c", 0664);
    assert_true(is_trusted(owner, group));
    assert_false(is_trusted(owner, STRANGER));
    assert_false(is_trusted(0, group));
    assert_false(is_trusted(0, 0));
    if (let_stranger_write("k.c"))
        assert_false(is_trusted(owner, group));
}

/* The compiler is a test double: the real one, behind a script that moves its folder away and puts
 * a false one there, as another user could in such a TMPDIR. */
static void a_swapped_temporary_folder_is_not_read(void **state)
{
    (void)state;
    write_text("compiler", "#!/bin/sh\ncc \"$@\" || exit\ncase \"$*\" in *-shared*)\n"
                           "  own=$(echo open/yoke-*); mv \"$own\" open/moved\n"
                           "  mkdir \"$own\"; echo false >\"$own/kernel.so\"\nesac\n");
    chmod("compiler", 0700);
    mkdir("open", 0700);
    chmod("open", 0777);
    assert_prints(
        run_program(WORDS("env", "TMPDIR=open", "CC=./compiler", YOKE, "run", "case.cfg")),
        "x=7\n");
    assert_int_equal(rmdir("open/moved"), 0);
}

static void the_cpu_plugin_that_sim_loads_is_judged_too(void **state)
{
    (void)state;
    static const char sim[] = "devices.cpu.plugin=own/sim.so";
    assert_prints(run_program(WORDS("install", "-D", "-t", "own", BUILD_FOLDER "/lib/yoke/cpu.so",
                                    BUILD_FOLDER "/lib/yoke/sim.so")),
                  "");
    check_library(sim, NULL);
    chmod("own/cpu.so", 0757);
    check_library(sim, "/own/cpu.so, where others could plant code");
    chmod("own/cpu.so", 0775);
    check_library(sim, "/own/cpu.so, where others could plant code");
    assert_int_equal(unlink("own/cpu.so"), 0);
    assert_int_equal(symlink(BUILD_FOLDER "/lib/yoke/cpu.so", "own/cpu.so"), 0);
    check_library(sim, "/own/cpu.so, where others could plant code");
}

#define TRUST_TEST(test) cmocka_unit_test_setup_teardown(test, write_case, scratch_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRUST_TEST(the_cache_is_private_whatever_the_umask),
        TRUST_TEST(a_cache_that_others_can_write_to_is_not_used),
        TRUST_TEST(another_users_cache_is_not_used),
        TRUST_TEST(plugins_and_policies_are_judged_with_their_folders_and_links),
        TRUST_TEST(only_a_users_own_group_may_write),
        TRUST_TEST(a_swapped_temporary_folder_is_not_read),
        TRUST_TEST(the_cpu_plugin_that_sim_loads_is_judged_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
