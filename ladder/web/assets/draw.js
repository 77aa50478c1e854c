// What the art files draw with. Children that are strings become text, never markup.
"use strict";

function fill(node, children) {
  node.append(...children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

function html(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes;
  return fill(node, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function labelled(node, label) {
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", label);
  node.setAttribute("title", label);
  return node;
}

// The items of a field that a frame sends one by one, as "areas.0", "areas.1" and so on.
function itemsOf(view, field) {
  const items = [];
  while (`${field}.${items.length}` in view) items.push(view[`${field}.${items.length}`]);
  return items;
}

function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

const byId = (id) => document.getElementById(id);
