// Which class names and ids could tell who wrote an element. It lists what cannot, so a word that it does not know,
// in any language, counts as telling.

const MUTE_WORDS = new Set(
  [
    // Boxes and their places.
    'wrap wrapper container inner outer row rows col cols column columns grid flex box block blocks inline layout cell',
    'left right top bottom center centered middle start end side vertical horizontal above below before after between',
    'align alignleft alignright aligncenter alignnone justify items self float pull push clear clearfix offset order',
    'relative absolute fixed sticky static position inset overflow scroll stack stretch grow shrink basis span div',
    'gap space spacer spacing margin padding pad gutter gutters width height size max min full half auto fluid fit',
    'holder area section element module component widget structure group builder global default custom type object',
    // Looks.
    'small medium large big wide narrow mini xxl xxs lrg font text color bold semibold light dark normal regular weight',
    'white black gray grey blue green red yellow orange slate zinc neutral transparent primary secondary tertiary muted',
    'uppercase lowercase capitalize italic underline leading tracking truncate clamp nowrap whitespace break line base',
    'border rounded radius shadow outline ring solid circle square opacity background gradient overlay cover contain',
    'transition duration ease transform translate rotate scale animate animated animation fade aspect ratio cursor',
    'pointer style styles styled unstyled theme variant css icon icons svg fas fab far glyphicon arrow chevron caret',
    'divider separator img image thumb thumbnail lazy lazyload loading loader spinner responsive mobile tablet desktop',
    // States.
    'active current selected open closed collapse collapsed expanded disabled enabled hover focus visible invisible',
    'hidden hide show display none only screen reader visually print first last odd even has not with and child children',
    'parent ancestor level depth sub',
    // The operator's controls, and the tools that build pages.
    'nav navbar navigation menu submenu megamenu mega dropdown toggle toggler trigger hamburger burger button buttons btn',
    'link links item list logo header footer masthead main site page search close skip label input field control select',
    'checkbox radio submit pagination prev next tooltip modal slider slide swiper slick carousel accordion tab tabs',
    'share sharing social newsletter subscribe cookie cookies consent copyright legal cta hero login signup language',
    'elementor wpb fusion mui root data rel noopener noreferrer testid test index target href url src action controller',
  ].flatMap((words) => words.split(' ')),
);

const TELLING_ABBREVIATIONS = /^(ad|qa|fb|cm|dm|pm|pr|rv|ua)$/;
// The names that CSS-in-JS tools make up, and words that digits cut up again and again.
const GENERATED = /^(css|sc|jsx|svelte|emotion|data-v)-[a-z\d]+$|^[a-z\d]*\d[a-z]+\d[a-z\d]*$/i;

const isMute = (word: string): boolean =>
  MUTE_WORDS.has(word) || (/^[a-z]{0,2}$/.test(word) && !TELLING_ABBREVIATIONS.test(word));

export function isTelling(name: string): boolean {
  if (GENERATED.test(name) && !/[a-z]{6}/.test(name.replace(/^[a-z]+-/, ''))) return false;
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return !words.split(/[^\p{L}]+/u).every(isMute);
}
