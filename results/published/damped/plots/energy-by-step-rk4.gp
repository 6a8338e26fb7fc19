# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./energy-by-step-rk4.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./energy-by-step-rk4." . format }
if (format eq "svg") { set terminal svg size 720,560 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,1120 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,5.6in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Damped pendulum: energy by step, rk4" at screen 0.5,0.9695 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9304; set bmargin at screen 0.5732
set xlabel "" noenhanced
unset logscale x; set xrange [0:80]
set xtics 1e+01
set ylabel "E (J)" noenhanced
unset logscale y; set yrange [-13.5194063:0.64378125]
set ytics 5e+00
plot \
  data skip 1 every ::0::86 using 2:3 with lines lc rgb "#73b1d5" lw 1.3 title "dt = 0.01" at screen 0.2267,0.0348, \
  data skip 1 every ::87::179 using 2:3 with lines lc rgb "#0069a5" lw 1.3 title "dt = 0.005" at screen 0.3848,0.0348, \
  data skip 1 every ::180::253 using 2:3 with lines lc rgb "#002e47" lw 1.3 title "dt = 0.001" at screen 0.5534,0.0348, \
  data skip 1 every ::254::255 using 2:3 with lines lc rgb "#000000" lw 1.2 dt (7,4) title "rest energy" at screen 0.7220,0.0348
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.5107; set bmargin at screen 0.1536
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 1e+01
set ylabel "E − true E (10⁻⁸ J)" noenhanced
unset logscale y; set yrange [-4.35005787e-08:6.16055589e-08]
set ytics ("-4" -4e-08, "-2" -2e-08, "0" 0, "2" 2e-08, "4" 4e-08, "6" 6e-08)
plot \
  data skip 1 every ::256::533 using 2:3 with lines lc rgb "#73b1d5" lw 1.3 notitle, \
  data skip 1 every ::534::745 using 2:3 with lines lc rgb "#0069a5" lw 1.3 notitle, \
  data skip 1 every ::746::747 using 2:3 with lines lc rgb "#002e47" lw 1.3 notitle
unset label
unset multiplot
unset output
