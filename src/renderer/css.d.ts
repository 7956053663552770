// The bundler turns an imported style sheet into popover.css.
declare module '*.css' {}
