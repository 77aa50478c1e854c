// Find and make elements. Children that are strings become text, never markup.

/** @import { Child } from "./types" */

/** @param {Element} node @param {Child[]} children */
function fill(node, children) {
  for (const child of children) {
    if (Array.isArray(child)) fill(node, child);
    else if (child instanceof Node) node.append(child);
    else if (child || child === 0) node.append(String(child));
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} classes @param {Child[]} children
 */
export function html(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes;
  fill(node, children);
  return node;
}

/** @param {string} label @param {() => void} action */
export function button(label, action) {
  const node = html("button", "button", label);
  node.addEventListener("click", action);
  return node;
}

/** @param {string} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  fill(node, children);
  return node;
}

/**
 * @template {Element} Picture
 * @param {Picture} node @param {string} label
 */
export function labelled(node, label) {
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", label);
  node.setAttribute("title", label);
  return node;
}

/** @param {number} number @param {string} noun */
export function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Finds an element that the page must have.
 * @param {string} selector
 * @param {ParentNode} within
 */
export function one(selector, within = document) {
  const node = within.querySelector(selector);
  if (!node) throw new Error(`The page has no ${selector}.`);
  return /** @type {HTMLElement} */ (node);
}

/** @param {string} selector @param {ParentNode} within */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Finds what an event happened in, if that fits the selector.
 * @param {Event} event
 * @param {string} selector
 */
export function hit(event, selector) {
  const node = event.target instanceof Element ? event.target.closest(selector) : null;
  return /** @type {HTMLElement | null} */ (node);
}
