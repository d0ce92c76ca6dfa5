// Not a module, so that it runs before the page is drawn and the form's plain fields never flash.
document.documentElement.classList.add("js");
