// The good arguments of the galaxy's calls, for misuse.h.

#define GOOD_char_address "g0:home:3:1"
#define GOOD_char_present "g0:home:3"
#define GOOD_char_from "g0:home:3"
#define GOOD_char_to "g0:home"
#define GOOD_char_giant "g0:home:5"
#define GOOD_facett_saves_new_folder "saves"
#define GOOD_FacettGalaxy universe.galaxy
#define GOOD_FacettInterest loaded_interest()
#define GOOD_FacettSaves universe.saves
#define GOOD_FacettGlow universe.glow
#define GOOD_FacettPortraits universe.portraits
#define GOOD_FacettGalacticPosition universe.home.position
#define GOOD_FacettSitter (FacettSitter){sizeof(FacettSitter), 0, 1, GOOD_char_address, universe.moon, &view}
#define GOOD_facett_saves_keep_world universe.moon
#define GOOD_facett_galaxy_sky_max_stars 10
#define GOOD_facett_portraits_new_slots 24

static struct {
    FacettGalaxy *galaxy;
    FacettInterest *interest;
    FacettSaves *saves;
    FacettGlow *glow;
    FacettPortraits *portraits;
    FacettWorld *moon;
    FacettStar home;
} universe = {.home.struct_size = sizeof(FacettStar)};

static FacettInterest *loaded_interest(void) {
    OK(facett_interest_hold(universe.interest, 1, GOOD_char_address));
    return universe.interest;
}

static void begin_universe(const FacettContext *context) {
    OK(facett_galaxy_new(NULL, &universe.galaxy));
    OK(facett_galaxy_star(universe.galaxy, GOOD_char_address, &universe.home));
    OK(facett_interest_new(universe.galaxy, &universe.interest));
    OK(facett_saves_new("saves", &universe.saves));
    OK(facett_glow_new(context, universe.galaxy, &universe.glow));
    OK(facett_portraits_new(context, 24, NULL, &universe.portraits));
    universe.moon = world_open(context, GOOD_char_address);
}

static void end_universe(void) {
    facett_galaxy_free(universe.galaxy);
    facett_interest_free(universe.interest);
    facett_saves_free(universe.saves);
    facett_glow_free(universe.glow);
    facett_portraits_free(universe.portraits);
    facett_world_free(universe.moon);
}
